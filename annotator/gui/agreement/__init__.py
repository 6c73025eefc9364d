"""The Agreement workspace."""

from annotator.gui.agreement.workspace import AgreementWorkspace as AgreementWorkspace

from annotator.gui.models.workspace import ModelsWorkspace as ModelsWorkspace

"""Renaming what a built-in scheme leaves open."""

from every_layer import document, shown, work

from annotator.gui.layers.renaming import RenameDialog


def test_a_foreign_label_is_merged_into_the_schemes_by_keys(user):
    entries = work("roles")
    entries[0]["arguments"][0]["label"] = "Agent"
    user.open(document("roles", entries), layer="roles")
    user.press("Ctrl+Shift+L")
    user.activate(dialog := user.dialog(RenameDialog))
    assert [dialog.labels.topLevelItem(at).text(0) for at in range(2)] == ["Agent", "sell.01"]
    user.press("Tab")
    user.type("a0")
    user.press("Return")
    user.activate()
    assert ("Kim", "Arg0") in user.labelled("accepted") and not user.session.project.definitions()
    user.press("Ctrl+Z")
    assert ("Kim", "Agent", "sold", "") in shown(user.session.project, "roles", "first")
    user.workspace.use_layer("signs")
    user.press("Ctrl+Shift+L")
    assert "published scheme" in user.read_message()

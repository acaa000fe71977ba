"""What a screen reader would find wrong with the window as it is now."""

import re

from support.window import children, states_of

CONTROLS = {
    "check box", "combo box", "entry", "image button", "link", "menu item", "check menu item",
    "radio menu item", "page tab", "password text", "progress bar", "push button", "button",
    "radio button", "slider", "spin button", "switch", "text", "toggle button",
}  # fmt: skip
# GTK 4.8 makes do with the name of the widget's type.
TYPE_NAME = re.compile(r"^(Gtk|Adw|Tally)[A-Z]\w+$")


def has_name(node):
    return bool(node.name.strip()) and not TYPE_NAME.match(node.name)


def unnamed_controls(node, path=()):
    """Gives the way to each control that has no name of its own."""
    role = node.getRoleName()
    if node.name == "AdwToastWidget":
        # libadwaita 1.2 gives no way to name the button that closes a toast, which is its last.
        return [way for child in children(node)[:-1] for way in unnamed_controls(child, path)]
    path = (*path, f"{role} {node.name!r}")
    is_control = role in CONTROLS or ("focusable" in states_of(node) and role == "list item")
    found = [" > ".join(path[-5:])] if is_control and not has_name(node) else []
    if role == "combo box":
        return found  # It holds only its value.
    inner = children(node)
    if role == "label":
        # GTK gives no way to name the links in a label.
        inner = [child for child in inner if child.getRoleName() != "link"]
    return found + [way for child in inner for way in unnamed_controls(child, path)]

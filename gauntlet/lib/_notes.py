"""A native Wayland window, which keeps a file equal to the text typed in it."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

title, path = sys.argv[1], Path(sys.argv[2])
window, scroller = Gtk.Window(title=title, default_width=480, default_height=700), Gtk.ScrolledWindow()
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD)
view.get_buffer().connect("changed", lambda buffer: path.write_text(buffer.props.text))
path.write_text("")
scroller.add(view)
window.add(scroller)
window.show_all()
Gtk.main()

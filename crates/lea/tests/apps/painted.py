"""Each function returns once the X server holds the window's first picture.

A busy machine leaves a mapped window blank for seconds, and a test looks as soon as the layout is published.
"""

import time


def wait_for_tk(root):
    while not root.winfo_viewable():
        root.update()
        time.sleep(0.005)
    root.update()


def wait_for_gtk():
    from gi.repository import Gtk

    def wait(sources, signal):
        silent = set(sources)
        handlers = [source.connect(signal, lambda source, *_: silent.discard(source)) for source in sources]
        while silent:
            Gtk.main_iteration()
        for source, handler in zip(sources, handlers, strict=True):
            source.disconnect(handler)

    windows = [window for window in Gtk.Window.list_toplevels() if window.get_visible()]
    wait(windows, "map-event")
    for window in windows:
        window.queue_draw()
    wait([window.get_frame_clock() for window in windows], "after-paint")
    windows[0].get_display().sync()


def wait_for_qt(window):
    from PyQt5.QtGui import QGuiApplication

    while not window.windowHandle().isExposed():
        QGuiApplication.processEvents()
        time.sleep(0.005)
    QGuiApplication.sync()

"""A desk whose applications are on an xrdp server, and whose person sits at FreeRDP."""

import re
import subprocess

from _azerty import CAPS_LOCK, LOCKED, strokes
from desk import Desk, free_port, listening, wait_for

# xrdp joins a display that is already running, so it needs no login manager and no account.
SETTINGS = """[Globals]
ini_version=1
port=tcp://127.0.0.1:{port}
fork=false
tcp_nodelay=true
security_layer=tls
certificate={folder}/rdp.crt
key_file={folder}/rdp.key
autorun=Xorg
allow_channels=true
bitmap_cache=true
bitmap_compression=true
bulk_compression=true
max_bpp=32
new_cursors=true
use_fastpath=both

[Logging]
LogFile={folder}/xrdp.log
EnableSyslog=false

[Channels]
cliprdr=true

[Xorg]
name=Xorg
lib=libxup.so
username=clerk
password=none
ip=127.0.0.1
port={folder}/xrdp_display_{number}
chansrvport=DISPLAY({number})
code=20
"""


class RdpDesk(Desk):
    def display(self) -> str:
        """The applications' display. It takes its size from the viewer."""
        options = "-displayfd 1 -config xrdp/xorg.conf -nolisten tcp -noreset -dpi 100"
        server = self.start(
            "/usr/lib/xorg/Xorg",
            *options.split(),
            "-logfile",
            self.folder / "xorg.log",
            env={"XRDP_SOCKET_PATH": str(self.folder)},
            stdout=subprocess.PIPE,
        )
        return self.manage(server)

    def sit_at_viewer(self, title: str) -> None:
        """Moves the person to another display, which FreeRDP fills."""
        port, self.seat = free_port(), {"DISPLAY": super().display()}
        settings = self.folder / "xrdp.ini"
        settings.write_text(SETTINGS.format(port=port, folder=self.folder, number=self.env["DISPLAY"][1:]))
        self.call(*"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout rdp.key -out rdp.crt".split())
        # This one shares the clipboard, as most offices do.
        self.start("/usr/sbin/xrdp-chansrv")
        self.start("/usr/sbin/xrdp", "--nodaemon", "--config", settings)
        wait_for(lambda: listening(port), what="the RDP server")
        viewer = "/u:clerk /p:none /cert:tofu /kbd:0x40c /f -grab-keyboard"
        self.start("xfreerdp", f"/v:127.0.0.1:{port}", f"/t:{title}", *viewer.split(), env=self.seat)
        wait_for(lambda: self.call("xdotool", "search", "--name", title, env=self.seat).stdout, what="the viewer")
        wait_for(lambda: self.call("xdotool", "getdisplaygeometry").stdout == "1600 1000\n", what="the remote screen")
        self.settle(1)

    def type(self, text: str) -> None:
        """RDP carries the places of keys, so a character that xdotool binds to a spare key would be lost."""
        for part in filter(None, re.split(f"([{LOCKED}])", text)):
            self.press(*(stroke for character in part for stroke in strokes(character)))
            if part in LOCKED:
                wait_for(self.unlock, 30, "Caps Lock to go off")

    def press(self, *keys: object) -> None:
        self.act("key", "--delay", "110", *keys)

    def unlock(self) -> bool:
        """Whether the server's Caps Lock is off. If not, the person taps the key twice.

        FreeRDP sends its locks just after that key's release. xorgxrdp may read them first, and then locks again.
        """
        if re.search(r"Caps Lock: +off", self.call("xset", "q").stdout):
            return True
        self.press(CAPS_LOCK, CAPS_LOCK)
        return False

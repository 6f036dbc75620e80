//! One desk seen from another through TigerVNC's viewer, with lossy compression.

use crate::desk::Desk;
use lea_core::Point;
use lea_testkit::{wait_for, wait_until};
use std::fs;
use std::process::Stdio;

pub struct Viewer {
    pub process: u32,
    pub server: u32,
    /// Where the far screen's top left corner is on the near one.
    pub origin: Point,
}

/// `scale` makes the server resample its screen, as a remote desktop fitted to a window does.
/// `quality` goes from 0 to 9.
pub fn view(far: &Desk, near: &Desk, title: &str, scale: &str, quality: u8) -> Viewer {
    let log = far.display.home().join("vnc.log");
    let mut server = far.display.command("x11vnc");
    server.args([
        "-localhost",
        "-noipv6",
        "-no6",
        "-autoport",
        "15900",
        "-nopw",
        "-quiet",
        "-nocursor",
        "-xkb",
        "-nonap",
    ]);
    server.args(["-noscr", "-nowf", "-sb", "0", "-wait", "10", "-defer", "10", "-desktop", title, "-scale", scale]);
    server.stdout(fs::File::create(&log).unwrap()).stderr(Stdio::null());
    let server = far.display.spawn(server);
    let port = wait_for("the VNC server", || {
        Some(fs::read_to_string(&log).ok()?.strip_prefix("PORT=")?.strip_suffix('\n')?.to_owned())
    });

    let mut viewer = near.display.command("xtigervncviewer");
    viewer.args(["-AutoSelect=0", "-PreferredEncoding=Tight", "-RemoteResize=0", "-MenuKey="]);
    viewer.arg(format!("-QualityLevel={quality}"));
    viewer.args(["-geometry", "+0+0", &format!("127.0.0.1::{port}")]).stdout(Stdio::null()).stderr(Stdio::null());
    let process = near.display.spawn(viewer);
    let id = near.display.wait_for_window(title);
    let desktop = lea_desktop::open_display(near.display.name()).unwrap();
    let window = || desktop.windows().unwrap().into_iter().find(|window| window.id.0 == id).unwrap();
    wait_until("the far screen to show", || {
        desktop
            .capture(&window())
            .unwrap()
            .is_some_and(|screen| lea_vision::ScreenParser::default().look(&screen).lines.len() > 3)
    });
    Viewer { process, server, origin: window().bounds.origin() }
}

//! The X server of a private display, its access cookie and its window manager.

use super::{connect, view};
use crate::host::{Process, find_program};
use crate::x11::connection::{AccessCookie, COOKIE_SCHEME};
use crate::x11::error::{self, XResult};
use crate::x11::wait;
use crate::x11::windows::tree;
use crate::{PrivateAddress, PrivateOptions};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Result, msg};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

/// Kept free of windows at the top of a desk, for the badge with its Stop button.
const BADGE_ROOM: f32 = 36.0;
const BACKGROUND: u32 = 0x004b_466b;
const MANAGER_TIMEOUT: Duration = Duration::from_secs(20);

/// Xvfb is lighter, but only Xvnc can be shown in a window.
pub fn find(is_viewable: bool) -> Result<PathBuf> {
    match is_viewable {
        true => find_program("Xtigervnc").or_else(|| find_program("Xvnc")).ok_or_else(|| missing("TigerVNC")),
        false => find_program("Xvfb").ok_or_else(|| no_xvfb(&Message::default())),
    }
}

pub fn find_manager() -> Result<PathBuf> {
    find_program("openbox").ok_or_else(|| missing("Openbox"))
}

pub fn start(folder: &Path, options: &PrivateOptions) -> Result<(PrivateAddress, Process)> {
    let (authority, log) = (folder.join("cookie"), folder.join("server.log"));
    write_cookie(&authority).map_err(Error::internal)?;
    let (scale, desk) = (options.scale, options.desk.clone());
    let mut address = PrivateAddress { display: String::new(), authority, desk, bus: None, scale };
    let (size, dpi) = (format!("{}x{}", options.size.x, options.size.y), (scale * 96.0).round().to_string());

    let mut command = Process::command(find(address.desk.is_some())?);
    command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-s", "0", "-auth"]).arg(&address.authority);
    match &address.desk {
        None => command.args(["-screen", "0", &format!("{size}x24")]),
        // Its socket is in a folder that only this user may enter, so it needs no password.
        Some(desk) => command
            .args(["-geometry", &size, "-depth", "24", "-dpi", &dpi, &format!("-desktop={} – Léa", desk.name)])
            .args(["-rfbport=-1", "-SecurityTypes=None", "-AlwaysShared", "-FrameRate=30", "-AcceptSetDesktopSize=0"])
            .args(["-SendPrimary=0", "-SetPrimary=0", "-rfbunixpath"])
            .arg(view::server_socket(&address)),
    };
    let mut server =
        Process::start(command.stdout(Stdio::piped()).stderr(File::create(&log).map_err(Error::internal)?))?;
    let number = server.take_output().and_then(|output| BufReader::new(output).lines().next()?.ok());
    address.display = format!(":{}", number.ok_or_else(|| not_started(&log, address.desk.is_some()))?);
    if address.desk.is_some() {
        furnish(&address, &dpi)?;
    }
    Ok((address, server))
}

/// Gives the root window the resolution, where toolkits look for it, and a colour.
fn furnish(address: &PrivateAddress, dpi: &str) -> XResult<()> {
    let (conn, resources) = (connect(address)?, format!("Xft.dpi:\t{dpi}\n"));
    conn.change_property8(
        PropMode::REPLACE,
        conn.root,
        AtomEnum::RESOURCE_MANAGER,
        AtomEnum::STRING,
        resources.as_bytes(),
    )?;
    conn.change_window_attributes(conn.root, &ChangeWindowAttributesAux::new().background_pixel(BACKGROUND))?;
    conn.clear_area(false, conn.root, 0, 0, 0, 0)?;
    conn.sync()
}

/// Returns once it manages windows. `None` if it is not installed.
pub fn start_manager(folder: &Path, address: &PrivateAddress) -> Result<Option<Process>> {
    let Ok(openbox) = find_manager() else { return Ok(None) };
    let mut command = Process::command(openbox);
    command.arg("--sm-disable").env("DISPLAY", &address.display).env("XAUTHORITY", &address.authority);
    if address.desk.is_some() {
        let (file, room) = (folder.join("openbox.xml"), (BADGE_ROOM * address.scale).round().to_string());
        fs::write(&file, include_str!("openbox.xml").replace("BADGE_ROOM", &room)).map_err(Error::internal)?;
        command.arg("--config-file").arg(file);
    }
    let manager = Process::start(command.env("XDG_CONFIG_HOME", folder).env("XDG_CACHE_HOME", folder))?;
    let conn = connect(address)?;
    wait::until(MANAGER_TIMEOUT, || Ok(tree::manager(&conn)?.is_some()))?;
    Ok(Some(manager))
}

fn write_cookie(path: &Path) -> std::io::Result<()> {
    let mut cookie = AccessCookie::default();
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    // Any family, no address and no number, then the scheme and its secret, each after its length.
    let entry = [&[0xff, 0xff, 0, 0, 0, 0, 0, 18][..], COOKIE_SCHEME, &[0, 16], &cookie].concat();
    File::options().write(true).create_new(true).mode(0o600).open(path)?.write_all(&entry)
}

pub fn read_cookie(path: &Path) -> XResult<AccessCookie> {
    fs::read(path).ok().and_then(|entry| entry.last_chunk().copied()).ok_or_else(error::display_lost)
}

pub fn missing(program: &str) -> Error {
    Error::bad_input(
        Code::DeskProgramMissing,
        msg!(
            "A desk needs {program}, which is not installed.",
            "Un bureau privé a besoin de {program}, qui n'est pas installé."
        ),
        msg!(
            "Have it installed. On Debian or Ubuntu: `apt-get install tigervnc-standalone-server tigervnc-viewer openbox`.",
            "Faites-le installer. Sous Debian ou Ubuntu : `apt-get install tigervnc-standalone-server tigervnc-viewer openbox`."
        ),
    )
}

fn not_started(log: &Path, is_desk: bool) -> Error {
    let log = fs::read_to_string(log).unwrap_or_default();
    let words = log.lines().map(|line| line.trim_start_matches("(EE)").trim()).rfind(|line| !line.is_empty());
    let words = Message::untranslated(one_line(words.unwrap_or_default()));
    if !is_desk {
        return no_xvfb(&words);
    }
    let cause = msg!("The desk's X server does not start.", "Le serveur X du bureau privé ne démarre pas.");
    Error::bad_input(Code::DeskFailed, cause.then(&words), lea_core::Remedy::Diagnose)
}

fn no_xvfb(last_words: &Message) -> Error {
    Error::bad_input(
        Code::NoXvfb,
        msg!(
            "A private X display is needed here, and Xvfb is missing or does not start.",
            "Il faut ici un écran X privé, et Xvfb est absent ou ne démarre pas."
        )
        .then(last_words),
        msg!("Install it: on Debian, `apt-get install xvfb`.", "Installez-le : sous Debian, `apt-get install xvfb`."),
    )
}

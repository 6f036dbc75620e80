//! One connection to the X server, and the questions that every part asks it.

use super::error::{self, XResult, unless_gone};
use lea_core::{Point, Rect};
use std::collections::HashMap;
use std::ops::Deref;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::cookie::Cookie;
use x11rb::errors::ConnectError;
use x11rb::protocol::Event;
use x11rb::protocol::res::{self, ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xinput::{ConnectionExt as _, Device, XIDeviceInfo};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask, GetPropertyReply,
    PropMode, WindowClass,
};
use x11rb::reexports::x11rb_protocol::parse_display::parse_display;
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::x11_utils::ExtensionInformation;

/// The server's number for a window.
pub type Xid = u32;

pub type AccessCookie = [u8; 16];
pub const COOKIE_SCHEME: &[u8] = b"MIT-MAGIC-COOKIE-1";

/// In units of four bytes.
const LONGEST_PROPERTY: u32 = 4096;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        AT_SPI_BUS,
        CLIPBOARD,
        COMPOUND_TEXT,
        UTF8_STRING,
        _GTK_FRAME_EXTENTS,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_STATE,
        _LEA_INPUT,
        _LEA_LAST_INPUT,
        _LEA_OVERLAY,
        _LEA_SPARE_KEYS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLIENT_LIST_STACKING,
        _NET_CURRENT_DESKTOP,
        _NET_FRAME_EXTENTS,
        _NET_REQUEST_FRAME_EXTENTS,
        _NET_SUPPORTED,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_COMBO,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _NET_WORKAREA,
        _XKB_RULES_NAMES,
        _XSETTINGS_S0,
        _XSETTINGS_SETTINGS,
    }
}

pub struct XConnection {
    connection: RustConnection,
    pub name: String,
    /// That of a display which Léa started. For any other, `XAUTHORITY` has it.
    cookie: Option<AccessCookie>,
    pub root: Xid,
    pub atoms: Atoms,
}

/// A property that has been asked for. Several can be asked before the first answer is read.
pub struct Property<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

/// Connects to the first screen of a local display.
fn present(name: &str, cookie: AccessCookie) -> Result<(RustConnection, usize), ConnectError> {
    let display = parse_display(Some(name))?;
    let stream = display.connect_instruction().find_map(|address| DefaultStream::connect(&address).ok());
    let (stream, _) = stream.ok_or(ConnectError::UnknownError)?;
    Ok((RustConnection::connect_to_stream_with_auth_info(stream, 0, COOKIE_SCHEME.into(), cookie.into())?, 0))
}

impl XConnection {
    pub fn connect(name: &str) -> XResult<Self> {
        Self::connect_with(name, None)
    }

    pub fn connect_with(name: &str, cookie: Option<AccessCookie>) -> XResult<Self> {
        let connected = cookie.map_or_else(|| RustConnection::connect(Some(name)), |cookie| present(name, cookie));
        let (connection, screen) = connected.map_err(|reason| error::unreachable_display(name, &reason))?;
        let root = connection.setup().roots[screen].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, name: name.to_owned(), cookie, root, atoms })
    }

    /// Another connection to a display that is known to have worked.
    pub fn connect_again(&self) -> XResult<Self> {
        Self::connect_with(&self.name, self.cookie).map_err(|_| error::display_lost())
    }

    pub fn is_private(&self) -> bool {
        self.cookie.is_some()
    }

    pub fn has(&self, extension: &'static str) -> XResult<bool> {
        Ok(self.extension_information(extension)?.is_some())
    }

    pub fn require(&self, extension: &'static str) -> XResult<ExtensionInformation> {
        self.extension_information(extension)?.ok_or_else(|| error::missing_extension(extension))
    }

    /// Returns once the server has carried out everything sent so far.
    pub fn sync(&self) -> XResult<()> {
        self.get_input_focus()?.reply()?;
        Ok(())
    }

    /// The server sends some events unasked, which would pile up.
    pub fn discard_events(&self) -> XResult<()> {
        while self.poll_for_raw_event()?.is_some() {}
        Ok(())
    }

    /// Wakes every thread that waits on this connection, with an error.
    pub fn shut_down(&self) {
        let _ = rustix::net::shutdown(self.stream(), rustix::net::Shutdown::Both);
    }

    /// The same number for everything that one connection created.
    pub fn creator(&self, resource: u32) -> u32 {
        resource & !self.setup().resource_id_mask
    }

    /// The process behind each local connection, by its [`XConnection::creator`] number.
    pub fn processes(&self) -> XResult<HashMap<u32, u32>> {
        if !self.has(res::X11_EXTENSION_NAME)? {
            return Ok(HashMap::new());
        }
        let everyone = ClientIdSpec { client: x11rb::NONE, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let clients =
            unless_gone(self.res_query_client_ids(&[everyone])?.reply())?.into_iter().flat_map(|reply| reply.ids);
        Ok(clients.filter_map(|client| Some((client.spec.client, *client.value.first()?))).collect())
    }

    pub fn property(&self, window: Xid, name: impl Into<Atom>) -> XResult<Property<'_>> {
        Ok(Property(self.get_property(false, window, name, AtomEnum::ANY, 0, LONGEST_PROPERTY)?))
    }

    /// Asks for a window's events. Other clients go on receiving theirs.
    pub fn select(&self, window: Xid, events: EventMask) -> XResult<()> {
        self.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?.ignore_error();
        Ok(())
    }

    /// A window that is never shown.
    pub fn create_hidden_window(&self) -> XResult<Xid> {
        let window = self.generate_id()?;
        self.create_window(0, window, self.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &CreateWindowAux::new())?;
        Ok(window)
    }

    /// The server tells its time only in events. Others that wait on this connection are dropped.
    pub fn server_time(&self) -> XResult<u32> {
        let window = self.create_hidden_window()?;
        self.select(window, EventMask::PROPERTY_CHANGE)?;
        self.change_property(PropMode::APPEND, window, AtomEnum::WM_NAME, AtomEnum::STRING, 8, 0, &[])?;
        self.destroy_window(window)?;
        self.sync()?;
        let mut time = x11rb::CURRENT_TIME;
        while let Some(event) = self.poll_for_event()? {
            if let Event::PropertyNotify(change) = event {
                time = change.time;
            }
        }
        Ok(time)
    }

    pub fn screen(&self) -> XResult<Rect> {
        let size = self.get_geometry(self.root)?.reply()?;
        Ok(rect(0, 0, size.width, size.height))
    }

    pub fn pointer(&self) -> XResult<Point> {
        let pointer = self.query_pointer(self.root)?.reply()?;
        Ok(Point::new(pointer.root_x.into(), pointer.root_y.into()))
    }

    /// The input devices; none on a server without XInput 2.
    pub fn devices(&self) -> XResult<Vec<XIDeviceInfo>> {
        if !self.use_xinput()? {
            return Ok(Vec::new());
        }
        Ok(self.xinput_xi_query_device(Device::ALL)?.reply()?.infos)
    }

    pub fn use_xinput(&self) -> XResult<bool> {
        Ok(self.has(x11rb::protocol::xinput::X11_EXTENSION_NAME)?
            && unless_gone(self.xinput_xi_query_version(2, 2)?.reply())?.is_some())
    }
}

impl Deref for XConnection {
    type Target = RustConnection;

    fn deref(&self) -> &RustConnection {
        &self.connection
    }
}

impl Property<'_> {
    /// `None` when the property or its window is missing.
    pub fn reply(self) -> XResult<Option<GetPropertyReply>> {
        Ok(unless_gone(self.0.reply())?.filter(|reply| reply.type_ != x11rb::NONE))
    }

    pub fn exists(self) -> XResult<bool> {
        Ok(self.reply()?.is_some())
    }

    pub fn numbers(self) -> XResult<Vec<u32>> {
        Ok(self.reply()?.and_then(|reply| reply.value32().map(Iterator::collect)).unwrap_or_default())
    }

    pub fn number(self) -> XResult<Option<u32>> {
        Ok(self.numbers()?.first().copied())
    }

    /// The parts of a list of strings.
    pub fn strings(self) -> XResult<Vec<String>> {
        let bytes = self.reply()?.map(|reply| reply.value).unwrap_or_default();
        Ok(bytes.split(|byte| *byte == 0).map(|part| String::from_utf8_lossy(part).into()).collect())
    }
}

pub fn rect(x: i16, y: i16, width: u16, height: u16) -> Rect {
    Rect::new(x.into(), y.into(), width.into(), height.into())
}

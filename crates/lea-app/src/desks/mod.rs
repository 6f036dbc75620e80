//! Desks: desktops of Léa's own, each with one application, in which she works while the person does something else.

mod application;
mod folder;
mod keeper;
mod place;

pub use keeper::keep;
pub use lea_desktop::PrivateAddress;
pub use lea_desktop::host::{Application, applications};
pub(crate) use place::{Purpose, open, open_for_task};

use folder::DeskFolder;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Code, Error, Message, Point, Remedy, Result, msg};
use lea_desktop::{PrivateDisplay, PrivateOptions};
use lea_store::{Desk, Vault};

/// What a person asks for. What they leave out stays as it was.
#[derive(Default)]
pub struct StartOptions {
    pub name: String,
    pub command: Vec<String>,
    pub size: Option<Point>,
}

pub struct DeskStatus {
    pub desk: Desk,
    /// `None` while it is not running.
    pub address: Option<PrivateAddress>,
    pub is_shown: bool,
    /// A Léa has its pointer and keyboard.
    pub is_busy: bool,
    /// The titles of its windows.
    pub windows: Vec<String>,
    pub tasks: Vec<String>,
}

impl DeskStatus {
    pub fn in_words(&self) -> Message {
        match (&self.address, self.is_shown) {
            (None, _) => msg!("closed", "fermé"),
            _ if self.windows.is_empty() => msg!("its application has ended", "son application s'est arrêtée"),
            (_, true) if self.is_busy => msg!("at work", "au travail"),
            (_, false) if self.is_busy => msg!("at work, hidden", "au travail, masqué"),
            (_, true) => msg!("shown", "affiché"),
            (_, false) => msg!("hidden", "masqué"),
        }
    }
}

pub fn are_supported() -> bool {
    PrivateDisplay::is_supported()
}

/// Fails if a program that desks need is missing.
pub fn check() -> Result<()> {
    PrivateDisplay::check(true)
}

/// Returns once its application shows a window. The desk is hidden.
pub fn start(vault: &Vault, options: StartOptions) -> Result<PrivateAddress> {
    let earlier = vault.desk(&options.name)?;
    let mut desk = match earlier.clone() {
        _ if options.command.is_empty() => find(vault, &options.name)?,
        earlier => {
            let folder = std::env::current_dir().map_err(Error::internal)?;
            let (name, size, fitted) =
                earlier.map_or((options.name, None, None), |own| (own.name, own.size, own.fitted));
            Desk { name, command: options.command, folder, size, fitted }
        }
    };
    desk.size = options.size.or(desk.size);
    match ensure_running(vault, desk.clone(), earlier.is_none())? {
        (address, true) => Ok(address),
        (_, false) => {
            let (name, remedy) = (one_line(&desk.name), Remedy::ShowDesk { desk: desk.name });
            let cause = msg!("The desk « {name} » is already running.", "Le bureau « {name} » tourne déjà.");
            let next = msg!("To start it afresh, stop it first.", "Pour le relancer, fermez-le d'abord.");
            Err(Error::bad_input(Code::DeskRunning, cause, next.and(remedy)))
        }
    }
}

/// Starts the desk, or only its application if that has ended. Also says whether anything had to be started.
fn ensure_running(vault: &Vault, mut desk: Desk, is_new: bool) -> Result<(PrivateAddress, bool)> {
    check()?;
    let folder = DeskFolder::of(vault.home(), &desk.name)?;
    let turn = folder.take_turn()?;
    let running = folder.address()?;
    if let Some(address) = &running
        && application::is_there(&*address.connect()?)?
    {
        return Ok((address.clone(), false));
    }
    let address = match running.clone() {
        Some(address) => address,
        None => {
            desk.fitted = PrivateOptions::fitting_own_monitor().map(|own| (own.size, own.scale)).or(desk.fitted);
            let (size, scale) = desk.fitted.unwrap_or((PrivateOptions::default().size, 1.0));
            keeper::start(&folder, &desk.name, desk.size.unwrap_or(size), scale)?
        }
    };
    let (name, command) = (&desk.name, desk.command.join(" "));
    log(vault, msg!("Starting in the desk « {name} »: {command}", "Lancement dans le bureau « {name} » : {command}"))?;
    if let Err(error) = application::launch(&desk, &address) {
        if running.is_none() {
            folder.end_keeper()?;
        }
        drop(turn);
        return if is_new { folder.remove().and(Err(error)) } else { Err(error) };
    }
    vault.save_desk(&desk).map(|()| (address, true))
}

pub fn list(vault: &Vault) -> Result<Vec<DeskStatus>> {
    vault.desks()?.iter().map(|desk| status(vault, &desk.name)).collect()
}

pub fn status(vault: &Vault, name: &str) -> Result<DeskStatus> {
    let desk = find(vault, name)?;
    let address = DeskFolder::of(vault.home(), name)?.address()?;
    let desktop = address.as_ref().and_then(|address| address.connect().ok());
    let windows = desktop.as_deref().and_then(|desktop| application::windows(desktop).ok()).unwrap_or_default();
    Ok(DeskStatus {
        is_shown: address.as_ref().is_some_and(PrivateAddress::is_shown),
        is_busy: desktop.is_some_and(|desktop| desktop.is_locked_by_another() == Ok(true)),
        windows: windows.into_iter().map(|window| window.title).collect(),
        tasks: vault.tasks_in_desk(name)?,
        desk,
        address,
    })
}

/// The windows of a desk, or with `None` those of the person's own screen. A desk that is closed has none.
pub fn windows(vault: &Vault, own: &crate::OpenDesktop, desk: Option<&str>) -> Result<Vec<lea_desktop::Window>> {
    match desk {
        Some(name) => address_of(vault, name)?.map_or(Ok(Vec::new()), |address| address.connect()?.windows()),
        None => own()?.windows(),
    }
}

/// It is started first if need be.
pub fn show(vault: &Vault, name: &str) -> Result<()> {
    ensure_running(vault, find(vault, name)?, false)?.0.show()
}

pub fn hide(vault: &Vault, name: &str) -> Result<()> {
    address_of(vault, name)?.map_or(Ok(()), |address| address.hide())
}

/// Closes its windows as a person would, then ends it. Unless `force`, it stays if that would lose work. False if it
/// was not running.
pub fn stop(vault: &Vault, name: &str, force: bool) -> Result<bool> {
    let DeskStatus { desk, address, is_busy, .. } = status(vault, name)?;
    let (folder, name) = (DeskFolder::of(vault.home(), name)?, one_line(&desk.name));
    let Some(address) = address else { return Ok(false) };
    let refused = |code, cause| Error::bad_input(code, cause, Remedy::ShowOrForceDesk { desk: desk.name.clone() });
    if is_busy && !force {
        let cause = msg!("Léa is at work in the desk « {name} ».", "Léa travaille dans le bureau « {name} ».");
        return Err(refused(Code::Busy, cause));
    }
    // A run could take the question that a closing window asks for one of its own dialogs.
    let open = if is_busy { Vec::new() } else { application::close(&address).unwrap_or_default() };
    if let Some(title) = open.last().filter(|_| !force).map(|window| one_line(&window.title)) {
        let cause = msg!(
            "The desk stays open: « {title} » did not close, and may hold unsaved work.",
            "Le bureau reste ouvert : « {title} » ne s'est pas fermée, et contient peut-être du travail non enregistré."
        );
        return Err(refused(Code::StillOpen, cause));
    }
    folder.end_keeper()?;
    log(vault, msg!("The desk « {name} » was closed.", "Le bureau « {name} » a été fermé.")).map(|()| true)
}

/// Also erases its browser profiles, with their sign-ins.
pub fn remove(vault: &Vault, name: &str, force: bool) -> Result<()> {
    stop(vault, name, force)?;
    DeskFolder::of(vault.home(), name)?.remove()?;
    vault.forget_desk(name)?;
    log(vault, msg!("The desk « {name} » was removed.", "Le bureau « {name} » a été supprimé."))
}

/// From now on the task works in this desk, or with `None` on the person's own screen.
pub fn assign(vault: &Vault, task: &str, desk: Option<&str>) -> Result<()> {
    let desk = desk.map(|name| find(vault, name)).transpose()?;
    vault.set_task_desk(task, desk.as_ref().map(|desk| &*desk.name))
}

pub fn find(vault: &Vault, name: &str) -> Result<Desk> {
    if !are_supported() {
        check()?;
    }
    vault.desk(name)?.ok_or_else(|| {
        let name = one_line(name);
        let cause = msg!("There is no desk named « {name} ».", "Aucun bureau ne s'appelle « {name} ».");
        Error::bad_input(Code::UnknownDesk, cause, Remedy::StartDesk)
    })
}

/// `None` while it is not running.
fn address_of(vault: &Vault, name: &str) -> Result<Option<PrivateAddress>> {
    DeskFolder::of(vault.home(), &find(vault, name)?.name)?.address()
}

fn log(vault: &Vault, text: Message) -> Result<()> {
    vault.log(&Entry::new(Event::Desk, text), None).map(drop)
}

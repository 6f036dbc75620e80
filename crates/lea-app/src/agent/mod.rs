//! An AI agent's session, for the MCP server and for `lea look` and `lea act` alike.

mod documents;

pub use documents::check as check_document;
pub use lea_engine::agent::{
    ActRequest, Arguments, Denial, Listing, LookRequest, Picture, Report, Status, declined, quoted,
};

use crate::extract::{self, Copied, ExtractOptions, TableWriter};
use crate::policy::VaultPolicy;
use crate::run::{self, RunOptions, RunOutcome};
use crate::stop_switch::StopSwitch;
use crate::{App, CancelToken, Frontend, OpenDesktop, services};
use lea_core::audit::{Entry, Event};
use lea_core::{Catalogue, Result, Task, msg};
use lea_desktop::{Desktop, Window, WindowRole};
use lea_engine::Services;
use lea_engine::agent::{Agent, ConsentRequest, Rules, SessionState};
use lea_store::{IfTaken, PolicyFile, Vault};
use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

pub struct AgentContext {
    vault: Vault,
    agent: Agent,
    /// It serves many calls, and hears the stop key between them.
    is_lasting: bool,
    catalogue: Cow<'static, Catalogue>,
    open_desktop: &'static OpenDesktop,
    desktop: Box<dyn Desktop>,
    /// The one that the stop key pulls between calls.
    last_switch: Option<Arc<StopSwitch>>,
}

/// What an agent gives as the person's consent.
#[derive(Clone, Default)]
pub struct GivenConsent {
    pub confirm: bool,
    pub token: Option<String>,
}

pub enum TaskRun {
    Ran(Box<RunOutcome>),
    /// Nothing was sent, for want of consent.
    Denial(Box<Denial>),
}

impl AgentContext {
    /// For one call. What it must remember for the next process goes through the vault.
    pub fn open(open_desktop: &'static OpenDesktop, desk: Option<&str>, frontend: &dyn Frontend) -> Result<Self> {
        let home = lea_store::home()?;
        let (vault, catalogue) = (Vault::open(&home)?, lea_store::catalogue(&home)?);
        let desktop = App { vault: &vault, frontend, open_desktop, desk }.desktop()?;
        let agent = Agent::new(SessionState::default());
        Ok(Self { vault, agent, is_lasting: false, catalogue, open_desktop, desktop, last_switch: None })
    }

    /// For many calls.
    pub fn lasting(self) -> Self {
        Self { is_lasting: true, ..self }
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    pub fn look(&mut self, request: &LookRequest, cancel: CancelToken) -> Result<Listing> {
        if !self.is_lasting {
            self.agent.state = self.vault.agent_state()?;
        }
        let listing = self.call("look", cancel, |agent, services| agent.look(services, request))?;
        self.save_state().map(|()| listing)
    }

    pub fn act(&mut self, batch: &ActRequest, frontend: &dyn Frontend) -> Result<Report> {
        let cancel = frontend.cancel_token()?;
        if !self.is_lasting {
            self.agent.state = self.vault.take_agent_state()?;
        }
        let report = self.call("act", cancel, |agent, services| Ok(agent.act(services, batch)));
        // Input has been sent, so this is only a warning.
        self.save_state().unwrap_or_else(|error| frontend.show(crate::Event::Warning(error.cause.into())));
        report
    }

    /// Gives the reason if the window stays open.
    pub fn close_window(&mut self, window: &str, cancel: CancelToken) -> Result<Option<String>> {
        self.call("close_window", cancel, |agent, services| agent.close(services, window))
    }

    /// `path` has passed [`check_document`]. Gives the window that came to show it.
    pub fn open_document(&mut self, path: &Path, cancel: CancelToken) -> Result<Option<Window>> {
        self.call("open_document", cancel, |_, services| documents::open(path, services))
    }

    /// Front first, without those that an agent may not look at.
    pub fn windows(&mut self, cancel: CancelToken) -> Result<Vec<Window>> {
        self.call("windows", cancel, |_, services| {
            let is_listed = |window: &Window| {
                matches!(window.role, WindowRole::Main | WindowRole::Dialog)
                    && !lea_core::hazards::is_off_limits(&window.program, &window.title)
                    && services.input_policy.allows(window).is_ok()
            };
            Ok(services.desktop.windows()?.into_iter().rev().filter(is_listed).collect())
        })
    }

    /// A person approved a step, and not this call's values, so an agent needs consent for its own.
    pub fn run_task(&mut self, options: &RunOptions, given: &GivenConsent, frontend: &dyn Frontend) -> Result<TaskRun> {
        let prepared = run::load_with_values(&self.vault, options)?;
        run::omitted::check(&options.values, &prepared)?;
        if prepared.all().iter().any(|own| !own.approved.is_empty()) {
            let told = |(name, value): &(String, String)| format!("{} = {}", quoted(name), quoted(value));
            let (name, told) =
                (quoted(&prepared.task.name), prepared.shown().iter().map(told).collect::<Vec<_>>().join("; "));
            let words = msg!(
                "Run the task {name}, which pays, sends or destroys something. Its values: {told}.",
                "Lancer la tâche {name}, qui paie, envoie ou détruit quelque chose. Ses valeurs : {told}."
            );
            let tasks = prepared.all().into_iter().map(|own| own.task.to_toml()).collect::<Result<Vec<_>>>()?;
            let state = format!("{:?}", (tasks, &options.values, &options.windows));
            let request = ConsentRequest {
                words,
                needs_accord: true,
                state,
                confirm: given.confirm,
                accord: given.token.as_deref(),
                task: Some(&prepared.task.name),
            };
            let cancel = frontend.cancel_token()?;
            let consent =
                self.call("consent", cancel, |agent, services| Ok(agent.consent(services).obtain(&request)))?;
            if let Err(withheld) = consent {
                return Ok(TaskRun::Denial(withheld));
            }
        }
        let app = self.app(frontend);
        Ok(TaskRun::Ran(run::run(app, options)?.into()))
    }

    pub fn extract(
        &self,
        options: &ExtractOptions,
        writer: &mut dyn TableWriter,
        frontend: &dyn Frontend,
    ) -> Result<Copied> {
        let window = lea_engine::find_window(&*self.desktop, &options.window)?.window;
        if lea_core::hazards::is_off_limits(&window.program, &window.title) {
            let cause = msg!("Agents may not read that window.", "Les agents ne peuvent pas lire cette fenêtre.");
            return Err(lea_core::Error::stopped(
                lea_core::Code::NotAllowed,
                cause,
                msg!("Leave it to the person.", "Laissez-la à la personne."),
            ));
        }
        extract::extract(self.app(frontend), options, writer)
    }

    /// The person said no to what this token stands for.
    pub fn revoke(&mut self, token: &str) {
        self.agent.state.revoke(token);
    }

    /// Saves the agent's latest steps.
    pub fn save_task(&self, name: &str) -> Result<Task> {
        let task = self.agent.to_task(name)?;
        self.vault.add_task(&task, IfTaken::Refuse, lea_store::Cause::Agent)?;
        self.vault.set_task_desk(name, self.desktop.desk())?;
        let text = msg!("An agent's batch was saved as a task.", "Un lot d'un agent a été enregistré comme tâche.");
        self.vault.log(&Entry::new(Event::Task, text).about(name), None).map(|()| task)
    }

    fn app<'a>(&'a self, frontend: &'a dyn Frontend) -> App<'a> {
        App { vault: &self.vault, frontend, open_desktop: self.open_desktop, desk: self.desktop.desk() }
    }

    fn save_state(&self) -> Result<()> {
        if self.is_lasting { Ok(()) } else { self.vault.save_agent_state(&self.agent.state) }
    }

    /// The policy is read for each call, and the stop key holds no longer than it does for any other command.
    fn call<T>(
        &mut self,
        name: &'static str,
        cancel: CancelToken,
        work: impl FnOnce(&mut Agent, &Services) -> Result<T>,
    ) -> Result<T> {
        let _span = tracing::info_span!("agent", call = name).entered();
        self.agent.set_cancel_check(rules()?);
        let (stop, policy) = (StopSwitch::new(Some(self.vault.home()), cancel), VaultPolicy::new(&self.vault));
        let services = services(&*self.desktop, &self.catalogue, &policy, stop.clone());
        if self.is_lasting {
            // Where the person cannot be heard, looking still works and a batch says why it does not.
            let _ = self.agent.listen(&services);
        }
        let outcome = work(&mut self.agent, &services);
        tracing::info!(code = outcome.as_ref().err().map(|error| error.code.as_str()), "call ended");
        // What has happened cannot be refused for want of a log.
        let switches = self.last_switch.replace(stop.clone()).into_iter().chain([stop]);
        for entry in switches.filter_map(|switch| switch.take_log_entry()) {
            let _ = self.vault.log(&entry, None);
        }
        outcome
    }
}

fn rules() -> Result<Rules> {
    let files = PolicyFile::in_force().iter().map(PolicyFile::read).collect::<Result<Vec<_>>>()?;
    let policies = || files.iter().flatten().filter_map(|file| file.agents);
    let is_off = std::env::var("LEA_CONFIRM").as_deref() == Ok("off");
    Ok(Rules {
        confirms: !is_off || policies().any(|policy| policy.always_confirm),
        desktop_yes: policies().any(|policy| policy.desktop_yes),
    })
}

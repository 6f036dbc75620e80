//! Each remedy, for an agent: a tool that it has, or something to ask of the person.

use lea_core::{Error, Message, Remedy};

/// With its next step in words.
pub fn worded(error: Error) -> Error {
    let next = error.next.worded(|remedy| Message::untranslated(for_agent(remedy)));
    error.with_next(next)
}

fn for_agent(remedy: &Remedy) -> String {
    match remedy {
        Remedy::OpenOrNameWindow { list } => {
            return format!("Open the application, or name one of these with `hwnd`:{list}");
        }
        Remedy::NarrowWindow { list } => {
            return format!("Name one with `hwnd`, by its number or more of its title:{list}");
        }
        Remedy::ApproveStep { step, .. } => return format!("Only the person can approve step {step}: ask them to."),
        Remedy::ListTasks => "Call `list_tasks`.",
        Remedy::RecordTask => "There are none yet. Ask the person to teach one, or use `act` and `save_task`.",
        Remedy::RenameOrReplaceTask => "Choose another name.",
        Remedy::GiveNoValues => "It takes none: call it without `parameters`.",
        Remedy::GiveValues { .. } => "Give each of them in `parameters`. Ask the person for any that you do not know.",
        Remedy::ListAllowedWindows => {
            "`list_windows` gives those that are allowed. Only an administrator can add to them."
        }
        Remedy::RaiseCeiling { .. } => "Check the amount. Only the person can raise the ceiling: ask them to.",
        Remedy::ApproveCommands { .. } => "Only the person can allow that: ask them to.",
        Remedy::StoreSecret | Remedy::GiveSecret { .. } => {
            "Ask the person to store it in Léa, and not to tell it to you."
        }
        Remedy::UseSecretInstead => "Ask the person to enter the password.",
        Remedy::Repair { .. } => "If the application has changed, the person can repair the task in Léa's console.",
        Remedy::EditTask | Remedy::TeachAgain => "Only the person can change a task: ask them to.",
        Remedy::LiftStop => "Do not try again; tell the person where things stand.",
        Remedy::Diagnose => "Ask the person to run `lea doctor`.",
        // Offers that only a person can take up, after a text that is whole without them.
        Remedy::AddDialogRule { .. }
        | Remedy::Revert { .. }
        | Remedy::Undo
        | Remedy::SeeLog
        | Remedy::SeePicture { .. } => "",
        _ => "Tell the person, who can see to it.",
    }
    .to_owned()
}

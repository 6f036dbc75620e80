//! What to do next. Where that means using Léa, it is data: each front end words it as its own command, button or tool.

use crate::{FileIs, Message};
use serde::{Deserialize, Serialize};

/// A text that suits any front end, and what Léa offers after it. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    pub text: Message,
    pub remedies: Vec<Remedy>,
}

/// Those of a stopped run are stored with it, under these names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    /// Check the installation, and report the error if nothing is found.
    Diagnose,

    RecordTask,
    ListTasks,
    /// Look at what someone else changed in the task.
    ReviewTask,
    /// Choose another name, or give up the task that has this one.
    RenameOrReplaceTask,
    /// Correct the text of a task, with a valid one as an example.
    CorrectTaskText,
    /// The text says what to change.
    EditTask,
    /// Show the task again, under its own name.
    TeachAgain,
    /// Mend the task where that run stopped, and go on.
    Repair {
        task: String,
        run: u32,
    },
    /// Go back to this version of the task.
    Revert {
        task: String,
        version: u32,
    },
    ApproveStep {
        task: String,
        step: usize,
    },
    /// Approve the step for a larger amount.
    RaiseCeiling {
        task: String,
        step: usize,
    },
    /// Let the task run its `start` and `verify` commands.
    ApproveCommands {
        task: String,
    },
    /// No rule fits a dialog with these buttons.
    AddDialogRule {
        buttons: String,
    },
    StoreSecret,
    /// Store this secret, for that task or for all, or set that environment variable.
    GiveSecret {
        task: Option<String>,
        name: String,
        variable: String,
    },
    /// Give a password as a secret, and not through a password manager.
    UseSecretInstead,
    GiveNoValues,
    /// Give these parameters a value, or mark them as constant.
    GiveValues {
        task: String,
        names: Vec<String>,
    },

    /// Open the application, or name one of the open windows, which are listed one a line.
    OpenOrNameWindow {
        list: String,
    },
    /// Name one of several matching windows.
    NarrowWindow {
        list: String,
    },
    /// Name one window for each of the task's.
    NameEachWindow,
    ListAllowedWindows,

    /// Open the application in a desk.
    StartDesk,
    /// Look at what this desk shows.
    ShowDesk {
        desk: String,
    },
    /// The same, or close it whatever it holds.
    ShowOrForceDesk {
        desk: String,
    },
    /// Wait for the stop to expire, or lift it.
    LiftStop,
    /// See what Léa saw when that run stopped.
    SeePicture {
        run: u32,
    },
    SeePictureFile {
        path: String,
    },
    Undo,
    /// See what Léa entered.
    SeeLog,
    /// Go on doing the task while Léa watches.
    KeepWatching,
    StopWatching,
    FinishRecording,
    /// A demonstration that the vault could not take is in this file.
    ImportUnsavedFile {
        path: String,
    },
    /// The same, when no file could be written.
    ImportUnsavedText {
        toml: String,
    },

    ChooseSheet,
    /// Give each parameter a column, or one value for all rows.
    BindColumns,
    /// The sheet that was read is one of several.
    ChooseOtherSheet,
    /// Choose a column that differs in every row, or none.
    ChooseKey,
    /// Choose the column that the rows of one record share.
    ChooseRecordKey,
    /// Keep the columns that the batch began with, or name another batch.
    KeepKey,
    /// Feed the parameter from this column, or give every row its taught value.
    ChooseColumn {
        parameter: String,
        header: String,
        taught: String,
    },
    /// Say how the file stands to what was entered before.
    SayWhatFileIs {
        choices: Vec<FileIs>,
    },
    /// Go on with the batch without calling the file new, or name another batch.
    GoOnOrNameBatch,
    /// Erase the journal, to start afresh once more.
    ForgetBatch {
        task: String,
        batch: String,
    },
    /// The same request goes on after `line`, or with it if `retries_row`.
    ResumeBatch {
        task: String,
        batch: String,
        line: u64,
        retries_row: bool,
    },
    SettleRows {
        task: String,
        batch: String,
    },
    /// Free the file of results, and ask again.
    RunAgainForResults,
    ListRows,

    SeeQueue,
    /// Let the workers of a halted queue go on.
    ResumeQueue,
    ApproveAndPushAgain {
        task: String,
    },
    NameWorkerWindows,
    AllowWorkerCommands,

    /// Bring back the vault's key, restore a backup, or start afresh.
    RecoverKey,
    /// Restore a backup, or start afresh.
    RecoverVault,
    /// Put aside what the vault holds, or use another.
    ReplaceVault,
    GiveBackup,
    GiveExport,
    GiveRecording,
}

impl Advice {
    pub fn and(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// The text, then each remedy as `word` gives it. A wording may be empty, or begin a new line.
    pub fn worded(&self, word: impl Fn(&Remedy) -> Message) -> Message {
        self.remedies.iter().fold(self.text.clone(), |text, remedy| text.then(&word(remedy)))
    }
}

impl From<Message> for Advice {
    fn from(text: Message) -> Self {
        Self { text, remedies: Vec::new() }
    }
}

impl From<Remedy> for Advice {
    fn from(remedy: Remedy) -> Self {
        Self::default().and(remedy)
    }
}

impl Message {
    pub fn and(self, remedy: Remedy) -> Advice {
        Advice::from(self).and(remedy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, msg};

    #[test]
    fn remedies_follow_the_text_after_one_space_or_on_their_own_line() {
        let word = |remedy: &Remedy| match remedy {
            Remedy::Undo => msg!("Undo.", "Annulez."),
            Remedy::SeeLog => msg!("\nSee.", "\nVoyez."),
            _ => Message::default(),
        };
        let advice = msg!("Wait.", "Attendez.").and(Remedy::Diagnose).and(Remedy::Undo).and(Remedy::SeeLog);
        assert_eq!(advice.worded(word).text(Language::French), "Attendez. Annulez.\nVoyez.");
        assert_eq!(Advice::from(Remedy::Undo).worded(word).to_string(), "Undo.");
    }
}

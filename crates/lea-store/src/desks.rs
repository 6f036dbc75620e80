//! What each desk runs, and which tasks work there. Both belong to this computer, so neither is part of a task.

use crate::Vault;
use lea_core::text::fold;
use lea_core::{Point, Result};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const KIND: &str = "desk";
const TASK_DESK: &str = "task_desk";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Desk {
    pub name: String,
    /// The application, and its arguments.
    pub command: Vec<String>,
    /// Where the command is run.
    pub folder: PathBuf,
    /// The size that a person asked for.
    pub size: Option<Point>,
    /// The size and the scale that last suited their monitor, for a start with no screen.
    pub fitted: Option<(Point, f32)>,
}

impl Vault {
    /// Sorted by name.
    pub fn desks(&self) -> Result<Vec<Desk>> {
        let mut desks = self.rows(KIND)?.iter().map(|row| self.unseal_json(row)).collect::<Result<Vec<Desk>>>()?;
        desks.sort_by_cached_key(|desk| fold(&desk.name));
        Ok(desks)
    }

    pub fn desk(&self, name: &str) -> Result<Option<Desk>> {
        self.row(&self.address(KIND, None, &fold(name)))?.map(|row| self.unseal_json(&row)).transpose()
    }

    pub fn save_desk(&self, desk: &Desk) -> Result<()> {
        self.database.transaction(|| self.put_json(&self.address(KIND, None, &fold(&desk.name)), desk).map(drop))
    }

    /// Its tasks go on naming it, so that none takes the person's own pointer unasked.
    pub fn forget_desk(&self, name: &str) -> Result<()> {
        let address = self.address(KIND, None, &fold(name));
        self.database.transaction(|| self.id(&address)?.map_or(Ok(()), |id| self.delete(id)))
    }

    /// `None` for a task that works on the person's own screen, or that is not stored here.
    pub fn task_desk(&self, task: &str) -> Result<Option<String>> {
        let Some(id) = self.id(&self.task_address(task))? else { return Ok(None) };
        self.row(&self.address(TASK_DESK, Some(id), ""))?.map(|row| self.unseal_json(&row)).transpose()
    }

    pub fn set_task_desk(&self, task: &str, desk: Option<&str>) -> Result<()> {
        self.database.transaction(|| {
            let address = self.address(TASK_DESK, Some(self.task_id(task)?), "");
            match desk {
                Some(desk) => self.put_json(&address, &desk).map(drop),
                None => self.id(&address)?.map_or(Ok(()), |id| self.delete(id)),
            }
        })
    }

    pub fn tasks_in_desk(&self, desk: &str) -> Result<Vec<String>> {
        let (names, mut tasks) = (self.task_names()?, Vec::new());
        for row in self.rows(TASK_DESK)? {
            if fold(&self.unseal_json::<String>(&row)?) == fold(desk) {
                tasks.extend(row.parent.and_then(|id| names.get(&id)).cloned());
            }
        }
        Ok(tasks)
    }
}

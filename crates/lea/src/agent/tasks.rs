//! Taught tasks, as an agent lists and runs them.

use super::Workplace;
use crate::commands::run;
use crate::signals::EndRequest;
use lea_core::{Code, Error, Message, Result, Task, msg};
use lea_engine::agent::{Fields, Guarded, Withheld, quoted};
use lea_store::Vault;
use serde_json::{Value, json};

pub struct TaskCall {
    pub name: String,
    pub values: Vec<(String, String)>,
    pub window: Option<String>,
    pub confirm: bool,
    pub accord: Option<String>,
}

pub fn list(vault: &Vault) -> Result<Value> {
    let described = |entry: lea_store::TaskEntry| {
        let mut task = describe(&vault.task(&entry.name)?.0);
        task["mode"] = json!(entry.mode);
        Ok(task)
    };
    Ok(json!({"tasks": vault.tasks()?.into_iter().flatten().map(described).collect::<Result<Vec<_>>>()?}))
}

pub fn describe(task: &Task) -> Value {
    json!({"name": task.name, "parameters": task.parameters, "steps": task.steps.len(), "guarded_steps": task.hazardous_steps()})
}

impl TaskCall {
    pub fn parse(arguments: Value) -> Result<Self> {
        let mut fields = Fields::of(arguments, "The call")?;
        let as_text = |(name, value): (String, Value)| match value {
            Value::String(text) => Some((name, text)),
            Value::Bool(_) => Some((name, value.to_string())),
            Value::Number(number) if !number.is_f64() => Some((name, number.to_string())),
            _ => None,
        };
        let values = match fields.take("parameters") {
            Some(Value::Object(values)) => values.into_iter().map(as_text).collect(),
            other => other.is_none().then(Vec::new),
        };
        let values = values.ok_or_else(|| fields.fault("parameters", "must be an object of strings"))?;
        let (name, window, is_allowed) =
            (fields.needed("name", Fields::name)?, fields.name("hwnd")?, fields.flag("foreground")?);
        let call = Self {
            name,
            values,
            window,
            confirm: fields.flag("confirm")? == Some(true),
            accord: fields.name("accord")?,
        };
        fields.finish()?;
        if is_allowed != Some(true) {
            let [cause, next] = ["A task uses the real pointer and keyboard.", "Call again with `foreground: true`."]
                .map(Message::untranslated);
            return Err(Error::stopped(Code::NeedsForeground, cause, next));
        }
        Ok(call)
    }

    /// A person's approval of a step holds for any values, so an agent needs consent for its own.
    pub fn run(&self, workplace: &mut Workplace, end: EndRequest) -> Result<std::result::Result<Value, Box<Withheld>>> {
        let mut script = run::load_script(&workplace.vault, &self.name)?;
        script.give(&self.values)?;
        let (task, values) = (&script.task, script.shown());
        if script.all().iter().any(|script| !script.approved.is_empty()) {
            let told: Vec<String> =
                values.iter().map(|(name, value)| format!("{} = {}", quoted(name), quoted(value))).collect();
            let (name, told) = (quoted(&task.name), told.join("; "));
            let words = msg!(
                "Run the task {name}, which pays, sends or destroys something. Its values: {told}.",
                "Lancer la tâche {name}, qui paie, envoie ou détruit quelque chose. Ses valeurs : {told}."
            );
            let tasks = script.all().into_iter().map(|script| script.task.to_toml());
            let state = format!("{:?}", (tasks.collect::<Result<Vec<_>>>()?, &self.values, &self.window));
            let guarded =
                Guarded { words, third_party: true, state, confirm: self.confirm, accord: self.accord.as_deref() };
            if let Err(withheld) =
                workplace.with(end.clone(), |agent, setup| Ok(agent.consent(setup).obtain(&guarded)))?
            {
                return Ok(Err(withheld));
            }
        }
        let run = run::unattended(self.name.clone(), self.values.clone(), self.window.clone(), &workplace.vault, end)?;
        let is_unseen = run["steps"].as_array().into_iter().flatten().any(|step| step["mark"] == "~");
        let is_unknown = run["error"].is_null() || run["error"]["code"] == "effect_not_seen";
        let status = if is_unseen && is_unknown {
            "unverified"
        } else if run["error"].is_null() {
            "success"
        } else {
            "failed"
        };
        let mut result = json!({"status": status, "run": run["run"], "steps": run["steps"], "next": "Done."});
        if let Some(code) = run["error"]["code"].as_str() {
            (result["error"], result["next"]) = (run["error"].clone(), run["stop"]["next"].clone());
            for (_, name) in [("taken_over", "interrupted_by_user"), ("stop_key", "emergency_stop")]
                .iter()
                .filter(|(own, _)| *own == code)
            {
                (result["error"]["code"], result[name]) = (json!(name), true.into());
            }
        }
        Ok(Ok(result))
    }
}

//! Checking a file as a local batch would, and queueing its rows with their task.

use crate::batch::{Plan, batch_name, journalled};
use crate::commands::run::{Order, draw_share, load_script};
use crate::output::Output;
use crate::warden::log_or_warn;
use lea_core::audit::{Entry, Event};
use lea_core::text::one_line;
use lea_core::{Error, ParameterKind, Result, Row, msg};
use lea_desktop::host::shell_word;
use lea_engine::{PreparedTask, ValueSource};
use lea_fleet::{Batch, Bundle, BundledTask, NewRow, Pushed};
use lea_store::{SpooledRow, Vault};
use serde_json::json;

pub fn push(order: &Order, lease_seconds: u64, vault: &Vault, out: &Output) -> Result<()> {
    let source = order.data.as_ref().ok_or_else(|| Error::internal("a push needs a file"))?;
    let (mut script, name) = (load_script(vault, &order.name)?, batch_name(order, source)?);
    script.give(&order.set)?;
    // The rows must not be entered here meanwhile.
    let _lock = vault.lock_batch(&script.task.name, &name)?;
    let plan = Plan::make(order, source, &name, &script, vault)?;
    plan.remarks.iter().for_each(|remark| out.warn(remark));
    warn_of_what_stays(&plan, &script, out);
    let bundle = bundle(&script, &plan, order.verify_command(&script.task, vault, out)?)?;

    let (queue, task) = (super::open()?, script.task.name.clone());
    let own = Batch {
        task,
        name,
        columns: plan.batch.columns.clone(),
        has_key: plan.batch.has_key,
        lease_seconds,
        ..Batch::default()
    };
    let batch = queue.batch(&own.task, &own.name)?.unwrap_or(own);
    plan.check_columns(&batch.columns, batch.has_key, order.key.as_deref())?;
    let new_row = |listed: Result<SpooledRow>| {
        let SpooledRow { line, key, cells } = listed?;
        script.give(&plan.mapping.values(&cells))?;
        script.check()?;
        // What `lea run` has done here with the same batch stays done.
        let settled = Some(journalled(&plan, key, vault)?).filter(|row| !row.is_due()).unwrap_or_default();
        Ok(NewRow {
            identity: plan.lasting_identity(&batch.columns, batch.has_key, &cells),
            row: Row { line: Some(line), values: script.shown(), run: None, ..settled },
            cells: plan.open_columns().map(|(at, name)| (name.clone(), cells[at].clone())).collect(),
        })
    };
    let total = plan.spool.count();
    let pushed = queue.push(batch.clone(), &bundle, plan.spool.rows().map(new_row), &mut |done| {
        draw_share(Some((done, total, &format!("{done}/{total}"))));
        Ok(())
    });
    draw_share(None);
    let (Pushed { added, known, updated }, name) = (pushed?, one_line(&batch.name));
    let text = msg!(
        "Batch « {name} »: {added} rows queued, and {known} that the queue already had, of which {updated} were brought up to date.",
        "Lot « {name} » : {added} lignes mises en file, et {known} qui y étaient déjà, dont {updated} mises à jour."
    );
    log_or_warn(vault, &Entry::new(Event::Task, text.clone()).about(&batch.task), out);
    out.say(&text);
    out.answer(json!({"name": batch.task, "batch": batch.name, "total": total, "added": added, "skipped": known, "updated": updated}));
    Ok(())
}

fn bundle(script: &PreparedTask, plan: &Plan, verify: Option<String>) -> Result<Bundle> {
    let carried = |own: &&PreparedTask| {
        Ok(BundledTask { toml: own.task.to_toml()?, approved: own.approved.clone(), may_start: own.may_start })
    };
    let tasks = script.all().iter().map(carried).collect::<Result<_>>()?;
    Ok(Bundle { tasks, verify, varying: plan.mapping.open_feeds().map(|(name, _)| name.to_owned()).collect() })
}

fn warn_of_what_stays(plan: &Plan, script: &PreparedTask, out: &Output) {
    let is_secret = |name: &str| script.parameter(name).is_some_and(|own| own.kind == ParameterKind::Secret);
    for (name, _) in
        plan.mapping.origins.iter().filter(|(name, origin)| is_secret(name) && *origin != ValueSource::Secret)
    {
        let name = one_line(name);
        out.warn(&msg!(
            "« {name} » is a secret, and does not travel. Each worker uses its own.",
            "« {name} » est un secret, et ne voyage pas. Chaque poste utilise le sien."
        ));
    }
    for own in script
        .all()
        .into_iter()
        .filter(|own| own.task.hazardous_steps().iter().any(|step| !own.approved.contains(step)))
    {
        let name = shell_word(&own.task.name);
        out.warn(&msg!(
            "a step that pays, sends or destroys is not approved, so no worker will do it. Run `lea approve {name}`, and push again.",
            "une étape qui paie, envoie ou détruit n'est pas approuvée : aucun poste ne la fera. Lancez `lea approve {name}`, puis renvoyez le fichier."
        ));
    }
}

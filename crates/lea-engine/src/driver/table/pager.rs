//! Turns a table's pages, by a caption, by their numbers or by a key.

use super::list::{List, keys};
use super::wheel;
use crate::driver::controls::row::{DOWN, UP, busy_text};
use crate::driver::{Driver, Input, StepError, StepResult, Timing, USUAL_TIMEOUT, error};
use crate::perception::pages::{PageControls, Way};
use lea_core::{Chord, Code, Key, Message, Point, Rect, msg};
use std::collections::HashSet;
use std::time::Duration;
use twox_hash::XxHash3_64;

const MOST_PAGES: usize = 10_000;
/// How long a page is waited for that there is reason to think does not exist.
const UNLIKELY: Duration = Duration::from_millis(1500);

pub(crate) enum Turned {
    Yes,
    No,
}

pub(crate) struct Pager {
    /// As a person named it. Without one, it is looked for.
    label: Option<String>,
    /// The table must have it on its first page.
    is_required: bool,
    /// The captions that do something else, though they read as a pager's.
    others: Vec<String>,
    /// From 1.
    page: usize,
    /// A hash of how each page ended.
    seen: HashSet<u64>,
    /// How strongly its caption stood out while it worked, and how many rows a full page has.
    contrast: u8,
    most_rows: usize,
}

impl Pager {
    /// `label` is a caption, `2` for pages that only have numbers, or a key.
    pub fn named(label: &str, is_required: bool) -> Self {
        Self { label: Some(label.trim().to_owned()), is_required, ..Self::found(Vec::new()) }
    }

    pub fn found(others: Vec<String>) -> Self {
        Self { label: None, is_required: false, others, page: 1, seen: HashSet::new(), contrast: 0, most_rows: 0 }
    }

    /// The table is known to come in pages.
    pub fn is_known(&self) -> bool {
        self.label.is_some() || self.page > 1
    }

    /// As far as what shows now tells.
    pub fn has_next(&self, driver: &Driver, list: &List) -> bool {
        self.controls(driver, list).is_ok_and(|own| {
            self.control(&own, Way::Next).is_some_and(|at| !own.is_greyed(at)) && own.is_last_page() != Some(true)
        })
    }

    /// Once `list` has been scanned to its end.
    pub fn next(&mut self, driver: &mut Driver, list: &mut List) -> StepResult<Turned> {
        let ending = XxHash3_64::oneshot(format!("{:?}", texts(list)).as_bytes());
        if self.page >= MOST_PAGES || !self.seen.insert(ending) {
            let page = self.page;
            return Err(stuck(msg!(
                "Page {page} repeats an earlier one, or is past the limit, so the list seems never to end.",
                "La page {page} en répète une autre, ou dépasse la limite : la liste semble sans fin."
            )));
        }
        self.most_rows = self.most_rows.max(list.row_count);
        let has_turned = match self.key() {
            Some(key) => {
                driver.desktop.activate(list.window)?;
                turn(driver, list, Input::Key(key), if self.page > 1 { UNLIKELY } else { USUAL_TIMEOUT / 2 })?
            }
            None => self.click_next(driver, list)?,
        };
        if has_turned {
            self.page += 1;
            list.begin_page(driver, self.key().is_some())?;
        }
        Ok(if has_turned { Turned::Yes } else { Turned::No })
    }

    /// Goes back to the first page, and says whether that was another.
    pub fn first(&mut self, driver: &mut Driver, list: &mut List) -> StepResult<bool> {
        (self.page, self.seen) = (1, HashSet::new());
        for turns in 0..MOST_PAGES {
            let has_turned = match self.key() {
                Some(key) if key.key == Key::PageDown => {
                    turn(driver, list, Input::Key(Chord::plain(Key::PageUp)), UNLIKELY)?
                }
                Some(_) => false,
                None => match self.reach(driver, list, Way::Back)? {
                    Some(at) if !self.controls(driver, list)?.is_greyed(at) => click(driver, list, at, UNLIKELY)?,
                    _ => false,
                },
            };
            if !has_turned {
                return Ok(turns > 0);
            }
            list.begin_page(driver, false)?;
            if self.controls(driver, list)?.number(1).is_some() {
                return Ok(true);
            }
        }
        Err(error::endless_list(MOST_PAGES))
    }

    fn click_next(&mut self, driver: &mut Driver, list: &mut List) -> StepResult<bool> {
        let found = self.reach(driver, list, Way::Next)?;
        let (controls, page) = (self.controls(driver, list)?, self.page);
        let says_last = controls.is_last_page();
        let Some(at) = found else {
            let label = lea_core::text::one_line(self.label.as_deref().unwrap_or("Next"));
            return match says_last {
                Some(true) => Ok(false),
                None if page > 1 || !self.is_required => Ok(false),
                _ => Err(stuck(msg!(
                    "Léa does not find « {label} » near the table, on page {page}.",
                    "Léa ne trouve pas « {label} » près du tableau, à la page {page}."
                ))),
            };
        };
        let contrast = controls.contrast(at);
        let has_faded = controls.is_greyed(at) || u32::from(contrast) * 10 < u32::from(self.contrast) * 8;
        let seems_last = says_last.unwrap_or(has_faded || list.row_count < self.most_rows);
        self.contrast = self.contrast.max(contrast);
        // Some pagers go round to the first page.
        if says_last == Some(true) {
            return Ok(false);
        } else if click(driver, list, at, if seems_last { UNLIKELY } else { USUAL_TIMEOUT })? {
            return Ok(true);
        }
        let cause = msg!(
            "Nothing happened when Léa turned page {page}, and nothing shows that it is the last.",
            "Rien ne s'est passé quand Léa a tourné la page {page}, et rien ne montre que c'est la dernière."
        );
        if seems_last { Ok(false) } else { Err(stuck(cause)) }
    }

    /// It may stand further down than the last row, or above the table.
    fn reach(&self, driver: &mut Driver, list: &mut List, way: Way) -> StepResult<Option<Rect>> {
        let area = list.table.bounds();
        for turn in [DOWN, UP] {
            let controls = self.controls(driver, list)?;
            if self.control(&controls, way).is_some() || controls.is_pager() {
                break;
            }
            wheel::to_end(driver, list.window, area, Point::new(0, turn))?;
        }
        Ok(self.control(&self.controls(driver, list)?, way))
    }

    fn controls(&self, driver: &Driver, list: &List) -> StepResult<PageControls> {
        let capture = wheel::capture(driver, list.window)?;
        Ok(PageControls::around(&capture, driver.view(&capture), &list.look(driver)?, &self.others))
    }

    fn control(&self, controls: &PageControls, way: Way) -> Option<Rect> {
        match (self.label.as_deref(), way) {
            (_, Way::Back) => controls.number(1).or_else(|| controls.usual(way)),
            (Some("2"), _) => controls.number(self.page + 1),
            (Some(label), _) => controls.named(label),
            (None, _) => controls.usual(way).or_else(|| controls.number(self.page + 1)),
        }
    }

    fn key(&self) -> Option<Chord> {
        let chord: Chord = self.label.as_deref()?.parse().ok()?;
        matches!(chord.key, Key::PageDown | Key::Function(_)).then_some(chord)
    }
}

fn texts(list: &List) -> Vec<String> {
    keys(&list.table).into_iter().map(|(_, text)| text).collect()
}

fn click(driver: &mut Driver, list: &List, control: Rect, patience: Duration) -> StepResult<bool> {
    let at = wheel::capture(driver, list.window)?.on_screen(control.centre());
    driver.send(list.window, Input::Hover(at))?;
    driver.settle(Timing::SAFE.quiet)?;
    turn(driver, list, Input::click(at), patience)
}

/// Says whether other rows came of `input`.
fn turn(driver: &mut Driver, list: &List, input: Input, patience: Duration) -> StepResult<bool> {
    let rows = |driver: &Driver| {
        list.look(driver)
            .map(|now| keys(&now).into_iter().map(|(_, text)| text).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let old = rows(driver);
    driver.send(list.window, input)?;
    if driver.wait_for(patience, |driver| (rows(driver) != old).then_some(()))?.is_none() {
        return Ok(false);
    }
    // The page may be blank for a while, and the table below its fold.
    driver.wait_for(UNLIKELY, |driver| (!rows(driver).is_empty()).then_some(()))?;
    driver.wait_for(USUAL_TIMEOUT, |driver| busy_text(driver).is_none().then_some(()))?;
    driver.settle_from_now(Timing::SAFE.aftermath * 2)?;
    Ok(rows(driver) != old)
}

fn stuck(cause: Message) -> StepError {
    let next = msg!(
        "See how its pages are turned, and give that caption, 2 for numbered pages, or a key such as PageDown.",
        "Voyez comment ses pages se tournent, et donnez ce libellé, 2 pour des pages numérotées, ou une touche telle que PageDown."
    );
    error::refuse(Code::PageNotTurned, cause, next)
}

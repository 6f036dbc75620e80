//! Trees, requests and posted input, on a form that is not in front.

use super::{Form, desktop, wait_for};
use lea_core::{Point, Role};
use lea_desktop::{Desktop, Element, InputEvent, PostCapabilities, Request, Window, WindowRole};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn named(desktop: &dyn Desktop, window: &Window, name: &str) -> Element {
    wait_for(|| desktop.tree(window, None)?.nodes.into_iter().find(|node| node.name == name))
}

impl Form {
    fn node(&self, desktop: &dyn Desktop, control: &str) -> Element {
        let place = self.place(control);
        wait_for(|| desktop.tree(&self.window, None)?.nodes.into_iter().find(|node| node.bounds == place))
    }

    fn wait_for_command(&self, line: &str) {
        wait_for(|| self.lines("commands.log").iter().any(|own| own == line).then_some(()));
    }
}

#[test]
fn a_covered_form_is_read_and_filled_without_the_focus() {
    let (_turn, desktop) = desktop();
    let desktop = &*desktop;
    let form = Form::twisted(desktop, "orders", "full");
    let (node, by_name) = (|control| form.node(desktop, control), |name| named(desktop, &form.window, name));
    form.click(desktop, "currency");
    let popup = form.owned(desktop, WindowRole::Popup);
    assert!(popup.bounds.contains(desktop.items(node("currency").node.as_ref().unwrap())[2].bounds.centre()));
    desktop.press("Escape".parse().unwrap()).unwrap();
    form.click(desktop, "duration");
    wait_for(|| node("duration").states.focused.then_some(()));
    let (viewer, pointer) = (Form::open(desktop, "mstsc"), desktop.pointer().unwrap());

    let tree = wait_for(|| desktop.tree(&form.window, None));
    assert!(!tree.is_modal && tree.out_of_view > 480 && tree.nodes.len() < 40, "{tree:#?}");
    let [client, pin, notes, reference, currency] = ["client", "pin", "notes", "reference", "currency"].map(node);
    assert_eq!((client.role, client.name.as_str(), client.value.as_deref()), (Role::Field, "", Some("")));
    assert!(pin.states.masked && pin.value.is_none() && notes.states.multiline && node("delete").states.disabled);
    assert!(reference.states.read_only && !reference.abilities.edit && client.abilities.edit);
    assert_eq!((currency.role, currency.value.as_deref()), (Role::Dropdown, Some("Euro")));
    assert_eq!((by_name("PIN :").role, by_name("Post").states.checked), (Role::Text, Some(true)));
    assert!(by_name("Urgences").bounds.contains(form.place("Urgences").centre()));
    let options = desktop.items(currency.node.as_ref().unwrap());
    assert!(options.iter().map(|option| &option.name).eq(["Euro", "Dollar", "Livre sterling"]));

    for (node, request) in [
        (&client, Request::SetText("wrong")),
        (&client, Request::SetText("Léa 東京")),
        (&client, Request::Append(" 😀")),
        (&pin, Request::Append("5")),
        (&notes, Request::SetText("one\ntwo")),
        (&node("duration"), Request::SetText("45")),
        (&node("duration"), Request::SetText("")),
        (&reference, Request::SetText("refused")),
        (&node("delete"), Request::Press),
        (&node("express"), Request::Press),
        (&node("courier"), Request::Press),
        (&options[2], Request::Select),
        (&by_name("Pédiatrie"), Request::Select),
    ] {
        desktop.request(node.node.as_ref().unwrap(), request);
    }
    assert_eq!(desktop.node(notes.node.as_ref().unwrap()).unwrap().value.as_deref(), Some("one\ntwo"));
    assert_eq!((node("express").states.checked, by_name("Pédiatrie").states.selected), (Some(true), Some(true)));

    assert_eq!(desktop.post_capabilities(&viewer.window), PostCapabilities::default());
    assert_eq!(
        desktop.post_capabilities(&form.window),
        PostCapabilities { wheel: true, ..PostCapabilities::default() }
    );
    let at = form.place("bed").centre();
    desktop.post(&form.window, InputEvent::Move(at)).unwrap();
    desktop.post(&form.window, InputEvent::Scroll { at, notches: Point::new(0, -4) }).unwrap();
    desktop.request(by_name("Bed 13").node.as_ref().unwrap(), Request::Select);
    // EN_CHANGE, BN_CLICKED, CBN_SELCHANGE and LBN_SELCHANGE.
    for line in ["notes 768", "express 0", "courier 0", "currency 1", "ward 1", "bed 1"] {
        form.wait_for_command(line);
    }
    assert_eq!((desktop.focused().unwrap(), desktop.pointer().unwrap()), (Some(viewer.window.id), pointer));

    desktop.request(node("save").node.as_ref().unwrap(), Request::Press);
    let question = form.owned(desktop, WindowRole::Dialog);
    assert_eq!(named(desktop, &question, "Record this order now?").role, Role::Text);
    assert!(wait_for(|| desktop.tree(&question, None)).is_modal);
    desktop.request(client.node.as_ref().unwrap(), Request::SetText("behind the dialog"));
    desktop.request(named(desktop, &question, "Yes").node.as_ref().unwrap(), Request::Press);
    let saved: Value = serde_json::from_str(&wait_for(|| form.lines("saved.jsonl").pop())).unwrap();
    let wanted = json!({
        "client": "Léa 東京 😀", "duration": "", "express": true, "currency": "Livre sterling", "ward": "Pédiatrie",
        "pin": "12345", "notes": "one\r\ntwo", "reference": "A-17", "post": false, "courier": true, "paper": true,
        "bed": 13,
    });
    assert_eq!(saved, wanted);
    assert!(!form.lines("commands.log").contains(&"delete 0".into()));

    desktop.close(viewer.window.id).unwrap();
    wait_for(|| desktop.windows().unwrap().iter().all(|window| window.id != viewer.window.id).then_some(()));

    desktop.request(node("freeze").node.as_ref().unwrap(), Request::Press);
    form.wait_for_command("freeze 0");
    let start = Instant::now();
    for _ in 0..30 {
        assert!(desktop.tree(&form.window, None).is_none() && desktop.node(client.node.as_ref().unwrap()).is_none());
    }
    assert!(start.elapsed() < Duration::from_secs(20));
}

#[test]
fn controls_without_windows_are_read_through_com() {
    let (_turn, desktop) = desktop();
    let form = Form::twisted(&*desktop, "orders", "drawn");
    let [insured, code] = ["Insured", "Code"].map(|name| named(&*desktop, &form.window, name));
    assert_eq!((insured.role, insured.states.checked), (Role::Checkbox, Some(true)));
    assert_eq!((insured.bounds, code.states.masked, code.value), (form.place("blank"), true, None));
    desktop.request(insured.node.as_ref().unwrap(), Request::Press);
    form.wait_for_command("Insured pressed");
    assert!(!form.lines("commands.log").contains(&"Code read".into()));
}

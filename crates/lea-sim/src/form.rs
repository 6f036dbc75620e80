//! What a test builds its windows from.

use crate::App;
use crate::editor::Editor;
use lea_core::Point;
use std::sync::Arc;

pub(crate) type Handler = Arc<dyn Fn(&mut App) + Send + Sync>;

/// A window's content: one widget a row, with buttons side by side and menus in a bar.
#[derive(Clone)]
pub struct Form {
    pub(crate) title: String,
    pub(crate) program: String,
    pub(crate) origin: Option<Point>,
    pub(crate) widgets: Vec<Widget>,
    pub(crate) status: String,
}

impl Form {
    pub fn new(title: &str, widgets: impl IntoIterator<Item = Widget>) -> Self {
        let widgets = widgets.into_iter().collect();
        Self { title: title.into(), program: "clinic".into(), origin: None, widgets, status: String::new() }
    }

    /// A text, with buttons that close the window.
    pub fn message(title: &str, text: &str, buttons: &[&str]) -> Self {
        let buttons = buttons.iter().map(|caption| Widget::button(caption).on_press(App::close));
        Self::new(title, [Widget::text(text)].into_iter().chain(buttons))
    }

    pub fn program(self, program: &str) -> Self {
        Self { program: program.into(), ..self }
    }

    pub fn at(self, x: i32, y: i32) -> Self {
        Self { origin: Some(Point::new(x, y)), ..self }
    }

    /// Changes the widget that has this label.
    pub fn with(mut self, label: &str, change: impl FnOnce(Widget) -> Widget) -> Self {
        let widget = self.widgets.iter_mut().find(|widget| widget.label == label);
        let widget = widget.unwrap_or_else(|| panic!("no widget is labelled {label:?}"));
        *widget = change(widget.clone());
        self
    }
}

/// How a field shows where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frame {
    #[default]
    Box,
    Underline,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Field,
    Checkbox,
    Radios,
    Dropdown,
    Button,
    Menu,
    Table,
    /// The content of a popup.
    List,
}

/// Tests name a widget by its label.
#[derive(Clone)]
pub struct Widget {
    pub(crate) kind: Kind,
    pub(crate) label: String,
    pub(crate) editor: Editor,
    pub(crate) frame: Frame,
    pub(crate) is_masked: bool,
    pub(crate) is_enabled: bool,
    /// Options, suggestions, menu items, or a table's rows with `|` between cells.
    pub(crate) items: Vec<String>,
    /// The index of the chosen item. A ticked checkbox has 0.
    pub(crate) chosen: Option<usize>,
    pub(crate) columns: Vec<String>,
    pub(crate) first_row: usize,
    pub(crate) on_press: Option<Handler>,
    pub(crate) on_change: Option<Handler>,
    pub(crate) on_leave: Option<Handler>,
}

impl Widget {
    pub(crate) fn new(kind: Kind, label: &str, items: &[impl AsRef<str>]) -> Self {
        Self {
            kind,
            label: label.into(),
            editor: Editor::default(),
            frame: Frame::Box,
            is_masked: false,
            is_enabled: true,
            items: items.iter().map(|item| item.as_ref().into()).collect(),
            chosen: None,
            columns: Vec::new(),
            first_row: 0,
            on_press: None,
            on_change: None,
            on_leave: None,
        }
    }

    fn plain(kind: Kind, label: &str) -> Self {
        Self::new(kind, label, &[""; 0])
    }

    /// It keeps its first text as its label, whatever it is later set to.
    pub fn text(text: &str) -> Self {
        Self::plain(Kind::Text, text).holding(text)
    }

    pub fn field(label: &str) -> Self {
        Self::plain(Kind::Field, label)
    }

    /// A field that suggests, in a popup, the options that contain its text.
    pub fn typeahead(label: &str, options: &[&str]) -> Self {
        Self::new(Kind::Field, label, options)
    }

    /// Its value is `yes` or `no`.
    pub fn checkbox(label: &str) -> Self {
        Self::plain(Kind::Checkbox, label)
    }

    pub fn radios(label: &str, options: &[&str]) -> Self {
        Self::new(Kind::Radios, label, options)
    }

    pub fn dropdown(label: &str, options: &[&str]) -> Self {
        Self { chosen: Some(0), ..Self::new(Kind::Dropdown, label, options) }
    }

    /// It does nothing until it is given an `on_press`.
    pub fn button(caption: &str) -> Self {
        Self::plain(Kind::Button, caption)
    }

    /// Picking an item makes it the menu's value, and calls `on_press`.
    pub fn menu(caption: &str, items: &[&str]) -> Self {
        Self::new(Kind::Menu, caption, items)
    }

    /// `header` and `rows` have `|` between cells. The label is not drawn. The value is the selected row.
    pub fn table(label: &str, header: &str, rows: &[impl AsRef<str>]) -> Self {
        Self { columns: header.split('|').map(String::from).collect(), ..Self::new(Kind::Table, label, rows) }
    }

    pub fn frame(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    pub fn masked(self) -> Self {
        Self { is_masked: true, ..self }
    }

    pub fn disabled(self) -> Self {
        Self { is_enabled: false, ..self }
    }

    pub fn holding(mut self, value: &str) -> Self {
        self.set(value);
        self
    }

    /// A button's click, a menu's pick, Enter in a field, or a double click on a row.
    pub fn on_press(self, handler: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        Self { on_press: Some(Arc::new(handler)), ..self }
    }

    /// Called when input changes the value, and not when the application does.
    pub fn on_change(self, handler: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        Self { on_change: Some(Arc::new(handler)), ..self }
    }

    /// Called when the keyboard goes to another widget of the window.
    pub fn on_leave(self, handler: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        Self { on_leave: Some(Arc::new(handler)), ..self }
    }

    pub(crate) fn value(&self) -> String {
        match self.kind {
            Kind::Text | Kind::Field => self.editor.text(),
            Kind::Checkbox => if self.chosen.is_some() { "yes" } else { "no" }.into(),
            _ => self.chosen.map_or_else(String::new, |index| self.items[index].clone()),
        }
    }

    pub(crate) fn set(&mut self, value: &str) {
        match self.kind {
            Kind::Text | Kind::Field => self.editor = Editor::holding(value),
            Kind::Checkbox => self.chosen = (value == "yes").then_some(0),
            _ => self.chosen = self.items.iter().position(|item| item == value),
        }
    }

    pub(crate) fn holds_a_value(&self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Button | Kind::Menu | Kind::List)
    }

    pub(crate) fn takes_focus(&self) -> bool {
        self.is_enabled && (self.holds_a_value() || self.kind == Kind::Button)
    }

    /// A field's text, as it is drawn.
    pub(crate) fn shown(&self) -> Vec<char> {
        self.editor.text().chars().map(|sign| if self.is_masked { '●' } else { sign }).collect()
    }
}

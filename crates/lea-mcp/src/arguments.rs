//! Each tool's arguments, as its schema describes them. Agents read the doc comments.
#![expect(dead_code, reason = "the engine parses the arguments, since `lea act` takes the same and errors name a step")]

use schemars::JsonSchema;
use serde_json::{Map, Value};

#[derive(JsonSchema)]
#[schemars(extend("properties" = {}))]
pub struct Nothing {}

/// The window: its number from list_windows, or part of its title. The front one is never assumed.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Window {
    Title(String),
    Number(i64),
}

/// Needed for what pays, sends or destroys. Set it only if your user wants that.
#[derive(JsonSchema)]
struct Confirm(bool);

/// The token from a refusal. Pass it back only after your user has said yes to what the refusal describes.
#[derive(JsonSchema)]
struct ConsentToken(String);

#[derive(JsonSchema)]
pub struct Look {
    hwnd: Window,
    /// json adds box_2d.
    format: Option<Format>,
    /// Add a picture of the window.
    picture: Option<bool>,
    /// List only the elements that hold this text.
    find: Option<String>,
    /// The first number to list, after a list was cut.
    from: Option<i64>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum Format {
    Text,
    Json,
}

#[derive(JsonSchema)]
pub struct Act {
    hwnd: Window,
    /// Allow the real pointer and keyboard where nothing else works. They are given back.
    foreground: Option<bool>,
    steps: Vec<Step>,
}

#[derive(JsonSchema)]
struct Step {
    action: Action,
    /// A name from look (exact for buttons, menus and links; any cell for a row), or #N from the last look.
    target: Option<String>,
    /// Instead of target: [top, left, bottom, right], 0 to 1000.
    box_2d: Option<Vec<f64>>,
    /// Instead of target: a point from look or its picture, with y.
    x: Option<f64>,
    y: Option<f64>,
    /// set replaces the field's text, type appends. For wait, the text to wait for.
    text: Option<String>,
    /// For select: an option of the target list, a radio button, a row or a tab.
    option: Option<String>,
    /// For menu: File > Save. With a target, its context menu.
    path: Option<String>,
    /// For key: Enter, Ctrl+S, F5.
    key: Option<String>,
    /// For scroll: wheel notches, positive is up.
    delta_y: Option<f64>,
    delta_x: Option<f64>,
    from_x: Option<f64>,
    from_y: Option<f64>,
    to_x: Option<f64>,
    to_y: Option<f64>,
    /// For wait.
    #[schemars(range(max = 30))]
    seconds: Option<f64>,
    /// For wait: true beside text, or the text that must go.
    gone: Option<Gone>,
    /// What must hold after the step: element with value, contains, checked, selected or exists; or title or
    /// title_contains. The step is skipped if value, checked, selected or title holds already.
    expect: Option<Expect>,
    /// Seconds to wait for the target and the effect.
    #[schemars(range(max = 30))]
    timeout: Option<f64>,
    confirm: Option<Confirm>,
    accord: Option<ConsentToken>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum Action {
    Click,
    DoubleClick,
    RightClick,
    Type,
    Set,
    Clear,
    Check,
    Uncheck,
    Select,
    Expand,
    Collapse,
    Menu,
    Key,
    Scroll,
    Drag,
    Hover,
    Focus,
    Wait,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum Gone {
    Flag(bool),
    Text(String),
}

#[derive(JsonSchema)]
struct Expect {
    /// A control or plain text.
    element: Option<String>,
    value: Option<String>,
    contains: Option<String>,
    checked: Option<bool>,
    selected: Option<bool>,
    exists: Option<bool>,
    title: Option<String>,
    title_contains: Option<String>,
}

#[derive(JsonSchema)]
pub struct CloseWindow {
    hwnd: Window,
}

#[derive(JsonSchema)]
pub struct OpenPath {
    /// An absolute path.
    path: String,
}

#[derive(JsonSchema)]
pub struct RunTask {
    name: String,
    /// Values by parameter name. Give every `text` and `row` that is not `constant`, or none to repeat the demonstration.
    /// Those that have `lines` take a list each, or come together as `"lines": [{…}, {…}]`.
    parameters: Option<Map<String, Value>>,
    /// Work in this window instead of the taught one.
    hwnd: Option<Window>,
    /// Must be true.
    foreground: bool,
    confirm: Option<Confirm>,
    accord: Option<ConsentToken>,
}

#[derive(JsonSchema)]
pub struct Extract {
    hwnd: Window,
    /// What turns the page: a caption, "2" for numbered pages, or a key such as PageDown.
    next: Option<String>,
    /// One of the table's headers, if the window has several tables.
    column: Option<String>,
    /// A new .xlsx, .csv or .jsonl file to write. Without it, the rows come in the reply.
    out: Option<String>,
    /// Must be true.
    foreground: bool,
}

#[derive(JsonSchema)]
pub struct SaveTask {
    name: String,
}

//! Line drawings on a grid of 24. They always stand beside words, or in a control that has a label.

use maud::{Markup, html};

#[derive(Clone, Copy)]
pub enum Icon {
    Alert,
    Check,
    Clock,
    Cross,
    Dash,
    Download,
    Equal,
    Eye,
    Info,
    Keyboard,
    Left,
    Moon,
    Pause,
    Pencil,
    Play,
    Plus,
    Power,
    Pulse,
    Question,
    Record,
    Right,
    Rise,
    Screen,
    Search,
    Sheet,
    Shield,
    Stop,
    Sun,
    Tasks,
    Trash,
    Undo,
    Upload,
    Window,
    Wrench,
}

pub fn icon(icon: Icon) -> Markup {
    let path = match icon {
        Icon::Alert => "M12 4 3 19.5h18zM12 10v4M12 16.8v.1",
        Icon::Check => "m5 12.5 4.5 4.5L19 7.5",
        Icon::Clock => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5V12l3 2",
        Icon::Plus => "M12 5.5v13M5.5 12h13",
        Icon::Undo => "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
        Icon::Wrench => "M15.5 4a5 5 0 0 0-5 6.5L4 17l3 3 6.5-6.5a5 5 0 0 0 6.5-5l-3 2.5-4-4z",
        Icon::Cross => "m6.5 6.5 11 11m0-11-11 11",
        Icon::Dash => "M7 12h10",
        Icon::Download => "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
        Icon::Equal => "M6.5 9.5h11m-11 5h11",
        Icon::Eye => "M2.5 12Q6 5.5 12 5.5t9.5 6.5Q18 18.5 12 18.5T2.5 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
        Icon::Info => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5.5M12 7.7v.1",
        Icon::Keyboard => "M3 6.5h18v11H3zM7 10.5h.1m3.2 0h.1m3.2 0h.1m3.2 0h.1M8 14h8",
        Icon::Left => "M19 12H5m6-6-6 6 6 6",
        Icon::Moon => "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
        Icon::Pause => "M9 5.5v13m6-13v13",
        Icon::Pencil => "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
        Icon::Play => "M7.5 5v14L19 12z",
        Icon::Power => "M12 3.5V12M7 6.5a7.5 7.5 0 1 0 10 0",
        Icon::Pulse => "M3 12h4l3-7 4 14 3-7h4",
        Icon::Question => "M8.5 9a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.1-1.5 2.3M12 18.5v.1",
        Icon::Record => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zm0 1.5v2",
        Icon::Right => "M5 12h14m-6-6 6 6-6 6",
        Icon::Rise => "m3.5 17 6-6 4 4 7-7.5M15 7.5h5.5V13",
        Icon::Screen => "M3.5 5h17v11h-17zM9 20h6m-3-4v4",
        Icon::Search => "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
        Icon::Sheet => "M4 4.5h16v15H4zM4 9.5h16M4 14.5h16M10 9.5v10",
        Icon::Shield => "M12 3 5 6v5.5c0 4.5 3 7.8 7 9.5 4-1.7 7-5 7-9.5V6zM9 12l2.2 2.2L15 10",
        Icon::Stop => "M6.5 6.5h11v11h-11z",
        Icon::Sun => {
            "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 3v1m0 16v1M3 12h1m16 0h1M5.6 5.6l.8.8m11.2 11.2.8.8m0-12.8-.8.8M6.4 17.6l-.8.8"
        }
        Icon::Tasks => "m3.5 7 2 2 3-4M12 7h8.5m-17 9.5 2 2 3-4M12 16.5h8.5",
        Icon::Trash => "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l1 12.5h9l1-12.5",
        Icon::Upload => "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14",
        Icon::Window => "M3.5 5h17v14h-17zM3.5 9.5h17",
    };
    html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } }
}

//! A simulated desktop with a virtual clock, for tests. Everything here panics on misuse.
//!
//! Time passes only in `sleep`, `wait_for_change` and input, so a long timeout costs nothing and every run is the same.
//!
//! ```
//! use lea_sim::{Form, Sim, Widget};
//!
//! let sim = Sim::default();
//! let save = Widget::button("Save").on_press(|app| app.after(500, |app| app.save()));
//! sim.app().open(Form::new("Admission", [Widget::field("Name"), Widget::checkbox("Urgent"), save]));
//! sim.person().click("Name").types("Morel").click("Save");
//! sim.wait(5000);
//! assert_eq!(sim.app().saved(), ["Name=Morel; Urgent=no"]);
//! ```

mod app;
mod clock;
mod desktop;
mod editor;
mod form;
mod input;
mod layout;
mod listener;
mod paint;
mod person;

pub use app::App;
pub use clock::Sim;
pub use form::{Form, Frame, Widget};
pub use person::Person;

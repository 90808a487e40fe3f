//! The page. Each part is a function of the model, or a component where it has state of its own.

mod app;
mod arguments;
mod browser;
mod clients;
mod connection;
mod console;
mod controls;
mod data;
mod examples;
mod frame;
mod handle;
mod icon;
mod keep;
mod modal;
mod module;
mod report;
mod rows;
mod source;
mod task;
mod text;
mod theme;
mod timeline;
mod verdict;
mod ways_back;

pub use app::App;

use handle::{Ui, UiProps};

/// Gives a closure its own clones of some variables: `with!(a, b => move |event| ..)`.
macro_rules! with {
    ($($name:ident),+ => $closure:expr) => {{
        $(let $name = $name.clone();)+
        $closure
    }};
}
use with;

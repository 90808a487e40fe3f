//! Line icons on a grid of 24 by 24.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Alert,
    Arrow,
    Book,
    Branch,
    Check,
    Close,
    Dash,
    Diff,
    Eye,
    EyeShut,
    Folder,
    Link,
    Moon,
    Pencil,
    Plus,
    Question,
    Redo,
    Spinner,
    Sun,
    Trash,
    Undo,
}

impl Icon {
    pub fn view(self) -> Html {
        html! {
            <svg class={classes!("icon", (self == Self::Spinner).then_some("spinner"))} viewBox="0 0 24 24" aria-hidden="true">
                <path d={self.path()} />
            </svg>
        }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Alert => "M12 3 22 20H2zM12 10v4M12 17v.1",
            Self::Arrow => "M5 12h14M13 6l6 6-6 6",
            Self::Book => "M12 7v13M12 7C10 5 7 4 3 4v13c4 0 7 1 9 3 2-2 5-3 9-3V4c-4 0-7 1-9 3",
            Self::Branch => "M6 3v18M6 16c0-6 12-2 12-9M18 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
            Self::Check => "M4 13l5 5L20 7",
            Self::Close => "M6 6l12 12M18 6 6 18",
            Self::Dash => "M7 12h10",
            Self::Diff => "M12 3v10M7 8h10M7 19h10",
            Self::Eye => "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
            Self::EyeShut => "M2 9c5 8 15 8 20 0M12 15v4M6 13l-2 3M18 13l2 3",
            Self::Folder => "M3 5h6l2 3h10v11H3z",
            Self::Link => "M9 15l6-6M11 6l1.5-1.5a5 5 0 0 1 7 7L18 13M13 18l-1.5 1.5a5 5 0 0 1-7-7L6 11",
            Self::Moon => "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
            Self::Pencil => "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
            Self::Plus => "M12 5v14M5 12h14",
            Self::Question => "M8 8a4 4 0 1 1 6 3.5c-1.3.7-2 1.5-2 3.5M12 19.5v.1",
            Self::Redo => "M21 4v6h-6M20 10a8.5 8.5 0 1 0 0 5.5",
            Self::Spinner => "M12 3a9 9 0 1 1-9 9",
            Self::Sun => {
                "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1"
            }
            Self::Trash => "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
            Self::Undo => "M3 4v6h6M4 10a8.5 8.5 0 1 1 0 5.5",
        }
    }
}

//! Keeps CodeMirror in step with the model.

use super::annotations;
use super::codemirror::CodeMirror;
use crate::model::{Message, Subject};
use crate::protocol::Account;
use crate::ui::Ui;
use crate::wire::to_js;
use std::rc::Rc;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub ui: Ui,
    /// The text to show the differences from.
    pub original: Option<Rc<str>>,
}

pub struct Editor {
    parent: NodeRef,
    mounted: Option<Mounted>,
}

/// CodeMirror, and what it was last told, so that it is told only of changes.
struct Mounted {
    codemirror: CodeMirror,
    _on_change: Closure<dyn Fn(String, String)>,
    file: String,
    text: Option<Rc<str>>,
    original: Option<Rc<str>>,
    forecast: Option<Rc<Account>>,
    reveal: Option<Rc<u32>>,
}

impl Component for Editor {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { parent: NodeRef::default(), mounted: None }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! { <div class="editor" role="tabpanel" aria-label={context.props().ui.screen.file.clone()} ref={&self.parent} /> }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let Some(parent) = self.parent.cast() else { return };
        let Props { ui, original } = context.props();
        self.mounted.get_or_insert_with(|| Mounted::new(&parent, ui.dispatch.clone())).show(ui, original);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some(mounted) = &self.mounted {
            mounted.codemirror.destroy();
        }
    }
}

impl Mounted {
    fn new(parent: &web_sys::Element, dispatch: Callback<Message>) -> Self {
        let on_change =
            Closure::new(move |file, text: String| dispatch.emit(Message::Type { file, text: text.into() }));
        let codemirror = CodeMirror::new(parent, &on_change);
        Self {
            codemirror,
            _on_change: on_change,
            file: String::new(),
            text: None,
            original: None,
            forecast: None,
            reveal: None,
        }
    }

    fn show(&mut self, ui: &Ui, original: &Option<Rc<str>>) {
        let file = &ui.screen.file;
        let is_other_file = self.file != *file;
        self.file.clone_from(file);

        if renew(&mut self.text, ui.workspace.draft.source.file(file)) | is_other_file {
            self.codemirror.open(file, self.text.as_deref().unwrap_or_default());
        }
        if self.original != *original || is_other_file {
            self.original.clone_from(original);
            self.codemirror.compare_with(original.as_deref());
        }
        // Until the next dry run is in, CodeMirror moves the old marks along with the text.
        let forecast = ui.answers.forecast.last.as_ref().map(|(_, account)| account);
        if renew(&mut self.forecast, forecast) | is_other_file {
            self.annotate(ui);
        }
        if renew(&mut self.reveal, ui.screen.reveal.as_ref())
            && let Some(line) = &self.reveal
        {
            self.codemirror.reveal(**line, true);
        }
    }

    fn annotate(&self, ui: &Ui) {
        let mut marks = annotations::marks(ui);
        marks.retain(|mark| mark.file == self.file);
        self.codemirror.annotate(to_js(&marks), to_js(&annotations::fuel(ui, &self.file)));
        self.codemirror.complete(to_js(&ui.declarations().map(annotations::names).unwrap_or_default()));
        // After a failed publish the cause comes into view, as it must not while the user types.
        if let (Subject::LastStep, Some(cause)) = (ui.screen.subject, marks.iter().find(|mark| mark.is_error())) {
            self.codemirror.reveal(cause.line, false);
        }
    }
}

/// Replaces `held` with `new`, and tells whether that is another allocation.
fn renew<T: ?Sized>(held: &mut Option<Rc<T>>, new: Option<&Rc<T>>) -> bool {
    let address = |it: &Rc<T>| Rc::as_ptr(it).addr();
    let is_other = held.as_ref().map(address) != new.map(address);
    *held = new.cloned();
    is_other
}

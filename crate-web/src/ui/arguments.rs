//! A field for each parameter of a reducer or a view.

use super::controls::{field, typed};
use super::with;
use crate::errand::Fields;
use rehearsal_engine::host::ParamInfo;
use yew::prelude::*;

/// What was typed for a parameter stays for any other function that has the same one.
#[derive(Clone)]
pub struct Arguments(UseStateHandle<Vec<(ParamInfo, String)>>);

/// A parameter that is not among the `first` starts with its sample.
#[hook]
pub fn use_arguments(first: Vec<(ParamInfo, String)>) -> Arguments {
    Arguments(use_state(|| first))
}

impl Arguments {
    pub fn fields(&self, function: &str, params: &[ParamInfo]) -> Fields {
        Fields { function: function.into(), texts: params.iter().map(|param| self.text_of(param)).collect() }
    }

    pub fn view(&self, params: &[ParamInfo]) -> Html {
        let Self(entered) = self;
        let argument = |param: &ParamInfo| {
            let oninput = with!(entered, param => move |event: InputEvent| {
                let others = entered.iter().filter(|(entered_for, _)| *entered_for != param).cloned();
                entered.set(others.chain([(param.clone(), typed(&event))]).collect());
            });
            let value = self.text_of(param);
            let control = html! { <input class="mono" spellcheck="false" autocapitalize="off" {value} {oninput} /> };
            field(&format!("{}: {}", param.name, param.ty), control)
        };
        params.iter().map(argument).collect()
    }

    fn text_of(&self, param: &ParamInfo) -> String {
        self.0.iter().find(|(entered_for, _)| entered_for == param).map_or(&param.sample, |(_, text)| text).clone()
    }
}

//! An instance that can be copied. Only the latest copy of one is alive, and the others are images.

use crate::image::Image;
use crate::machine::{Compiled, Guest};
use std::cell::RefCell;
use std::mem::take;
use std::rc::Rc;

pub(crate) struct Sandbox {
    compiled: Rc<Compiled>,
    /// A live instance that no copy needs any more. Writing over it is quicker than making a new one.
    spare: Rc<RefCell<Option<Guest>>>,
    state: RefCell<State>,
}

struct State {
    /// The instance as it was when it was last copied, or why it could not be. A new one has none.
    image: Option<Result<Rc<Image>, String>>,
    guest: Option<Guest>,
    is_image_behind: bool,
}

impl Sandbox {
    pub fn new(compiled: Rc<Compiled>) -> Self {
        Self {
            compiled,
            spare: Rc::default(),
            state: State { image: None, guest: None, is_image_behind: false }.into(),
        }
    }

    /// A new instance of the same code.
    pub fn fresh(&self) -> Self {
        Self::new(self.compiled.clone())
    }

    pub fn guest(&mut self) -> Result<&mut Guest, String> {
        let state = self.state.get_mut();
        state.is_image_behind = true;
        let guest = match state.guest.take() {
            Some(guest) => guest,
            None => {
                let image = state.image.clone().transpose()?;
                // A memory cannot shrink, and a module can tell how large it is.
                let spare =
                    self.spare.take().filter(|spare| image.as_ref().is_some_and(|it| spare.pages() <= it.pages()));
                let mut guest = spare.map_or_else(|| self.compiled.instantiate(), Ok)?;
                image.iter().try_for_each(|image| image.restore(&mut guest))?;
                guest
            }
        };
        Ok(state.guest.insert(guest))
    }

    /// The copy is about to run, so it takes the live instance, and this one keeps an image.
    pub fn duplicate(&self) -> Self {
        let mut state = self.state.borrow_mut();
        let mut guest = state.guest.take();
        if let Some(guest) = guest.as_mut().filter(|_| take(&mut state.is_image_behind)) {
            let earlier = state.image.as_ref().and_then(|image| image.as_deref().ok());
            state.image = Some(Image::of(guest, earlier).map(Rc::new));
        }
        Self {
            compiled: self.compiled.clone(),
            spare: self.spare.clone(),
            state: State { image: state.image.clone(), guest, is_image_behind: false }.into(),
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.state.get_mut().guest.take().into_iter().for_each(|guest| _ = self.spare.replace(Some(guest)));
    }
}

//! The costly steps of a figure, kept while a control that they do not depend on moves.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::Result;

type Kept = (Vec<f32>, Rc<dyn Any>);

/// Holds the latest value under each name.
#[derive(Default)]
pub struct Memo(RefCell<HashMap<&'static str, Kept>>);

impl Memo {
    pub fn get<T: 'static>(
        &self,
        name: &'static str,
        settings: &[f32],
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        let known = self.0.borrow().get(name).filter(|kept| kept.0 == settings).map(|kept| kept.1.clone());
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Rc::new(make()?);
        self.0.borrow_mut().insert(name, (settings.to_vec(), value.clone()));
        Ok(value)
    }
}

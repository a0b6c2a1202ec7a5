//! A part of a form, such as one input's text or a list of rows.

use std::sync::Arc;

use berth_model::{StringMap, problem::FieldErrors};
use leptos::prelude::*;

/// Reads and writes one part of a form. Its name is that of its input, and the one that its mistakes are filed under.
pub struct Field<T: 'static> {
    lens: StoredValue<Arc<Lens<T>>>,
    errors: Signal<FieldErrors>,
}

/// Neither function calls back while the part is not there, as after its row was removed.
struct Lens<T> {
    name: String,
    read: Box<Reader<T>>,
    write: Box<Writer<T>>,
}

type Reader<T> = dyn Fn(&mut dyn FnMut(&T)) + Send + Sync;
type Writer<T> = dyn Fn(&mut dyn FnMut(&mut T)) + Send + Sync;

/// `field!(form.name)` is a struct's field, `field!(form.part, flattened)` one whose inputs keep their own names, and
/// `field!(form as Enum::Variant)` a variant's content.
macro_rules! field {
    ($form:ident . $name:ident) => {
        $form.part(stringify!($name), |it| Some(&it.$name), |it| Some(&mut it.$name))
    };
    ($form:ident . $name:ident, flattened) => {
        $form.part("", |it| Some(&it.$name), |it| Some(&mut it.$name))
    };
    ($form:ident as $variant:path) => {
        $form.part(
            "",
            |it| if let $variant(inner) = it { Some(inner) } else { None },
            |it| if let $variant(inner) = it { Some(inner) } else { None },
        )
    };
}
pub(crate) use field;

impl<T: Send + Sync> Field<T> {
    /// A whole form. `changed` is called after each write.
    pub fn root(form: RwSignal<T>, errors: Signal<FieldErrors>, changed: Callback<()>) -> Self {
        let write = move |edit: &mut dyn FnMut(&mut T)| {
            form.update(edit);
            changed.run(());
        };
        let lens = Lens { name: String::new(), read: Box::new(move |look| form.with(look)), write: Box::new(write) };
        Self { lens: StoredValue::new(Arc::new(lens)), errors }
    }

    pub fn part<U>(self, name: &str, get: fn(&T) -> Option<&U>, get_mut: fn(&mut T) -> Option<&mut U>) -> Field<U> {
        self.narrow(name, get, get_mut)
    }

    pub fn name(self) -> String {
        self.lens.get_value().name.clone()
    }

    pub fn errors(self) -> Signal<FieldErrors> {
        self.errors
    }

    pub fn with<R: Default>(self, look: impl Fn(&T) -> R) -> R {
        let mut seen = R::default();
        (self.lens.get_value().read)(&mut |value| seen = look(value));
        seen
    }

    pub fn update(self, mut edit: impl FnMut(&mut T)) {
        (self.lens.get_value().write)(&mut edit);
    }

    fn narrow<U>(
        self,
        name: &str,
        get: impl Fn(&T) -> Option<&U> + Send + Sync + 'static,
        get_mut: impl Fn(&mut T) -> Option<&mut U> + Send + Sync + 'static,
    ) -> Field<U> {
        let (reader, writer) = (self.lens.get_value(), self.lens.get_value());
        let lens = Lens {
            name: nested(&reader.name, name),
            read: Box::new(move |look| (reader.read)(&mut |whole| get(whole).into_iter().for_each(&mut *look))),
            write: Box::new(move |edit| (writer.write)(&mut |whole| get_mut(whole).into_iter().for_each(&mut *edit))),
        };
        Field { lens: StoredValue::new(Arc::new(lens)), errors: self.errors }
    }
}

impl<T: Clone + Default + PartialEq + Send + Sync> Field<T> {
    /// It changes only when this part does.
    pub fn value(self) -> Memo<T> {
        Memo::new(move |_| self.with(T::clone))
    }

    pub fn set(self, value: T) {
        self.update(|own| own.clone_from(&value));
    }
}

impl<T: Send + Sync> Field<Vec<T>> {
    pub fn row(self, row: usize) -> Field<T> {
        self.narrow(&row.to_string(), move |rows| rows.get(row), move |rows| rows.get_mut(row))
    }
}

impl Field<StringMap> {
    pub fn entry(self, key: &str) -> Field<String> {
        let (read, written) = (key.to_owned(), key.to_owned());
        self.narrow(key, move |map| map.get(&read), move |map| Some(map.entry(written.clone()).or_default()))
    }
}

impl Field<String> {
    /// For text that is `true` or blank.
    pub fn as_switch(self) -> Field<bool> {
        let write = move |edit: &mut dyn FnMut(&mut bool)| {
            self.update(|text| {
                let mut is_on = text == "true";
                edit(&mut is_on);
                *text = if is_on { "true" } else { "" }.to_owned();
            });
        };
        let read = move |look: &mut dyn FnMut(&bool)| look(&self.with(|text| text == "true"));
        let lens = Lens { name: self.name(), read: Box::new(read), write: Box::new(write) };
        Field { lens: StoredValue::new(Arc::new(lens)), errors: self.errors }
    }

    /// An input of a reading page, whose text only the address changes.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn fixed(name: &str, text: impl Into<String>, errors: &FieldErrors) -> Self {
        let text = text.into();
        let lens = Lens { name: name.to_owned(), read: Box::new(move |look| look(&text)), write: Box::new(|_| {}) };
        Self { lens: StoredValue::new(Arc::new(lens)), errors: Signal::stored(errors.clone()) }
    }
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

/// As in `workers[0][name]`.
fn nested(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { format!("{outer}{inner}") } else { format!("{outer}[{inner}]") }
}

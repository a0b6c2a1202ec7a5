//! What the table of routes expands to.

/// A row has a variant of `Route`, its path, the section that it is `in` unless it is one, and its page.
///
/// The variant's fields are the path's parameters, and the page takes them after its `Visit`. A row in which the three
/// disagree does not compile.
macro_rules! routes {
    ($($variant:ident $({ $($field:ident),+ })? $path:literal $(in $section:ident)? => $page:path;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Route<'a> {
            $($variant $({ $($field: &'a str),+ })?,)+
        }

        impl Route<'_> {
            /// Below the namespace.
            pub fn path(self) -> String {
                match self {
                    $(Self::$variant $({ $($field),+ })? => {
                        format!($path $($(, $field = $crate::urls::escape($field))+)?)
                    })+
                }
            }
        }

        /// Each path, with the section that it names.
        const PATHS: &[(&str, &[Route<'static>])] = &[$(($path, &[$(Route::$section)?])),+];

        fn pages() -> Vec<(&'static str, axum::routing::MethodRouter<berth_portal::Portal>)> {
            vec![$((
                $path,
                serve::page(|visit| {
                    $($(let $field = visit.parameter(stringify!($field));)+)?
                    $page(visit $($(, $field)+)?)
                }),
            )),+]
        }
    };
}
pub(super) use routes;

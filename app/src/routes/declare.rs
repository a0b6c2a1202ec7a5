//! The type and the paths that come of the table of routes.

macro_rules! declare {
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
    };
}
pub(super) use declare;

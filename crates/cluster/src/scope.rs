/// Where a request, a right or a history applies. `N` is a namespace's name, borrowed or owned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope<N> {
    /// Every namespace, or a kind that has none.
    Cluster,
    Namespace(N),
}

impl<'a> Scope<&'a str> {
    /// Reads a `namespace` field, which Kubernetes and the history leave empty for the whole cluster.
    pub fn of_field(namespace: &'a str) -> Self {
        if namespace.is_empty() { Self::Cluster } else { Self::Namespace(namespace) }
    }

    /// The inverse of [`of_field`](Self::of_field).
    pub fn as_field(self) -> &'a str {
        match self {
            Self::Cluster => "",
            Self::Namespace(name) => name,
        }
    }

    pub fn into_owned(self) -> Scope<String> {
        match self {
            Self::Cluster => Scope::Cluster,
            Self::Namespace(name) => Scope::Namespace(name.to_owned()),
        }
    }

    pub fn contains(self, namespace: &str) -> bool {
        match self {
            Self::Cluster => true,
            Self::Namespace(name) => name == namespace,
        }
    }
}

impl Scope<String> {
    pub fn as_deref(&self) -> Scope<&str> {
        match self {
            Self::Cluster => Scope::Cluster,
            Self::Namespace(name) => Scope::Namespace(name),
        }
    }
}

//! The OpenAPI description: its version, its references and its GET operations.

use anyhow::{Result, bail, ensure};

use crate::references::{MAX_HOPS, References};
use crate::reply::Reply;
use crate::tree::Node;

/// Several times the longest list seen in a real file. It bounds what one shared list can cost.
const MAX_PARAMETERS: usize = 2000;
/// Far more than any API has. It bounds the work on one path.
pub const MAX_PATH_BYTES: usize = 1000;

/// A description whose `$ref`s have been followed.
#[derive(Clone, Copy)]
pub struct Description<'a> {
    pub root: &'a Node<'a>,
    pub references: &'a References<'a>,
    /// Swagger 2.0, as against OpenAPI 3.
    pub is_swagger: bool,
}

/// One GET.
pub struct Operation<'a> {
    /// As the file spells it.
    pub path: &'a str,
    pub item: &'a Node<'a>,
    pub node: &'a Node<'a>,
    /// Those of the path item and the operation's own, or why they cannot be read.
    pub parameters: Result<Vec<Parameter<'a>>, String>,
    pub reply: Reply<'a>,
}

/// One of an operation's parameters, with its `$ref` followed.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub place: &'static str,
    pub node: &'a Node<'a>,
}

impl<'a> Description<'a> {
    pub fn new(root: &'a Node<'a>, references: &'a References<'a>) -> Result<Self> {
        let is_swagger = match (root.text("openapi"), root.text("swagger")) {
            (Some(version), _) if version.split('.').next() == Some("3") => false,
            (None, Some("2.0" | "2")) => true,
            (None, None) => {
                bail!("it is not an OpenAPI description: it has no `openapi` or `swagger` version")
            }
            _ => bail!("its version is not one of Swagger 2.0, OpenAPI 3.0 and OpenAPI 3.1"),
        };
        Ok(Description {
            root,
            references,
            is_swagger,
        })
    }

    pub fn info(self, key: &str) -> Option<&'a str> {
        self.child(self.root, "info")?.text(key)
    }

    /// The value at `key`, which a description in many files may have put behind a `$ref`.
    pub fn child(self, owner: &'a Node<'a>, key: &str) -> Option<&'a Node<'a>> {
        self.resolve(owner.get(key)?).ok()
    }

    /// The operation's list at `key`. Only where the key is absent does the description's count.
    pub fn inherited(self, operation: &'a Node<'a>, key: &str) -> &'a [Node<'a>] {
        match operation.get(key) {
            Some(_) => operation.list(key),
            None => self.root.list(key),
        }
    }

    /// The node itself, or the end of its chain of `$ref`s.
    pub fn resolve(self, mut node: &'a Node<'a>) -> Result<&'a Node<'a>, String> {
        for _ in 0..MAX_HOPS {
            if node.text("$ref").is_none() {
                return Ok(node);
            }
            node = self.references.target(node)?;
        }
        Err("a $ref leads back to itself".into())
    }

    /// Every GET, by path. A path item that cannot be read may hold one, so it is among them.
    pub fn operations(self) -> Result<Vec<Operation<'a>>> {
        if let Some(Err(why)) = self.root.get("paths").map(|it| self.resolve(it)) {
            bail!(
                "its `paths` cannot be read: {}",
                crate::plain_text::line(&why)
            );
        }
        let operations = Vec::from_iter(
            self.paths()
                .filter_map(|(path, it)| self.operation(path, it)),
        );
        ensure!(
            !operations.is_empty(),
            "it has no GET operation under `paths`, and Porthole only reads"
        );
        Ok(operations)
    }

    /// How many operations write, or are otherwise no GET.
    pub fn other_methods(self) -> usize {
        const METHODS: [&str; 7] = ["delete", "head", "options", "patch", "post", "put", "trace"];
        let items = self.paths().filter_map(|(_, item)| self.resolve(item).ok());
        items
            .flat_map(|item| METHODS.map(|it| item.get(it)))
            .flatten()
            .count()
    }

    /// Every path with its item, whatever its methods.
    pub fn paths(self) -> impl Iterator<Item = (&'a str, &'a Node<'a>)> {
        let paths = self
            .child(self.root, "paths")
            .into_iter()
            .flat_map(Node::members);
        paths.filter(|(path, _)| !path.starts_with("x-"))
    }

    fn operation(self, path: &'a str, written: &'a Node<'a>) -> Option<Operation<'a>> {
        let item = match written.get("get") {
            Some(_) => Ok(written),
            None => self.resolve(written),
        };
        let (item, node) = match item {
            Ok(item) => (item, self.resolve(item.get("get").or(item.get("GET"))?)),
            Err(why) => (written, Err(why)),
        };
        let (node, parameters) = match node {
            Ok(node @ Node::Map(_)) => (node, self.parameters(item, node)),
            Ok(_) => (&Node::Null, Err("its `get` is not an object".into())),
            Err(why) => (&Node::Null, Err(why)),
        };
        Some(Operation {
            path: path.trim(),
            item,
            node,
            parameters,
            reply: Reply::new(self, node),
        })
    }

    /// The whole list may be in a file of its own.
    fn listed_parameters(self, owner: &'a Node<'a>) -> &'a [Node<'a>] {
        match self.child(owner, "parameters") {
            Some(Node::List(parameters)) => parameters,
            _ => owner.list("parameters"),
        }
    }

    fn parameters(
        self,
        item: &'a Node<'a>,
        operation: &'a Node<'a>,
    ) -> Result<Vec<Parameter<'a>>, String> {
        let (shared, own) = (
            self.listed_parameters(item),
            self.listed_parameters(operation),
        );
        if shared.len() + own.len() > MAX_PARAMETERS {
            return Err(format!("it has more than {MAX_PARAMETERS} parameters"));
        }
        let (mut parameters, mut positions) = (Vec::new(), std::collections::HashMap::new());
        for node in shared.iter().chain(own) {
            let node = self.resolve(node)?;
            let name = node.text("name").ok_or("a parameter has no `name`")?;
            let places = ["path", "query", "header", "cookie", "body", "formData"];
            let place = places.into_iter().find(|it| {
                node.text("in")
                    .is_some_and(|at| at.eq_ignore_ascii_case(it))
            });
            let place = place.ok_or_else(|| {
                format!("the `in` of the parameter {name} must be query, path or header")
            })?;
            let key = if place == "header" {
                name.to_ascii_lowercase()
            } else {
                name.to_owned()
            };
            let position = *positions.entry((place, key)).or_insert(parameters.len());
            let parameter = Parameter { name, place, node };
            match parameters.get_mut(position) {
                Some(overridden) => *overridden = parameter,
                None => parameters.push(parameter),
            }
        }
        Ok(parameters)
    }
}

impl<'a> Operation<'a> {
    pub fn id(&self) -> Option<&'a str> {
        self.node.text("operationId")
    }

    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.node
            .list("tags")
            .iter()
            .filter_map(Node::scalar)
            .map(str::trim)
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        segments(self.path)
    }

    /// The keys and values of a query that is written in its path.
    pub fn fixed_pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let pairs = self.path.split(['?', '&']).skip(1);
        pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    }

    /// The parameters that could be read.
    pub fn known_parameters(&self) -> &[Parameter<'a>] {
        self.parameters.as_deref().unwrap_or_default()
    }
}

impl Parameter<'_> {
    pub fn is_required(&self) -> bool {
        self.place == "path" || self.node.flag("required") == Some(true)
    }
}

/// The steps of a path, without its query.
pub fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['?', '#'])
        .next()
        .unwrap_or_default()
        .split('/')
        .filter(|segment| !segment.is_empty())
}

/// The names between braces in a path.
pub fn holes(path: &str) -> impl Iterator<Item = &str> {
    path.split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// A path or segment without its `{holes}`.
pub fn literal(path: &str) -> String {
    path.split('{')
        .map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest))
        .collect()
}

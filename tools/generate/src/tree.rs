//! A program as text with structure, so that it can be shrunk.

use std::fmt;

#[derive(Clone)]
pub struct Node {
    pub(crate) role: Role,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone)]
pub(crate) enum Part {
    Text(String),
    Node(Node),
}

/// One node may stand in for another of the same role.
#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    Declaration,
    Statement,
    /// Holds the package variable of the expression's type.
    Expression(String),
}

impl Node {
    /// A smaller program of which `fails` still holds. A candidate may name a variable that it no longer declares, so
    /// `fails` must not hold of programs that don't compile.
    pub fn shrink(mut self, mut fails: impl FnMut(&Node) -> bool) -> Node {
        loop {
            let before = self.to_string().len();
            self.shrink_below(&mut Vec::new(), &mut fails);
            if self.to_string().len() == before {
                return self;
            }
        }
    }

    /// Works backwards, so that uses go before the declarations that they need.
    fn shrink_below(&mut self, path: &mut Vec<usize>, fails: &mut impl FnMut(&Node) -> bool) {
        for index in (0..self.at(path).parts.len()).rev() {
            if matches!(self.at(path).parts[index], Part::Text(_)) {
                continue;
            }
            path.push(index);
            for candidate in self.at(path).simpler() {
                let original = std::mem::replace(self.at(path), candidate);
                if fails(self) {
                    break;
                }
                *self.at(path) = original;
            }
            self.shrink_below(path, fails);
            path.pop();
        }
    }

    fn at(&mut self, path: &[usize]) -> &mut Node {
        path.iter().fold(self, |node, &index| match &mut node.parts[index] {
            Part::Node(child) => child,
            Part::Text(_) => unreachable!("a path leads through nodes"),
        })
    }

    /// The least node of this role, and then the nearest ones of this role inside.
    fn simpler(&self) -> Vec<Node> {
        let least = match &self.role {
            Role::Expression(variable) => variable.clone(),
            Role::Declaration | Role::Statement => String::new(),
        };
        if self.to_string() == least {
            return Vec::new();
        }
        let mut found = vec![Node { role: self.role.clone(), parts: vec![Part::Text(least)] }];
        self.collect(&self.role, &mut found);
        found
    }

    fn collect(&self, role: &Role, found: &mut Vec<Node>) {
        for part in &self.parts {
            match part {
                Part::Node(child) if child.role == *role => found.push(child.clone()),
                Part::Node(child) => child.collect(role, found),
                Part::Text(_) => {}
            }
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => out.write_str(text),
            Part::Node(node) => node.fmt(out),
        })
    }
}

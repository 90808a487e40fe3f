//! Paths in a tree, which have forward slashes on every system.

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder, and then each above it, up to the tree's top.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let mut path = parts(path);
    parts(folder).all(|part| path.next() == Some(part))
}

/// The path that `relative` names from `folder`. It keeps `..` only above the tree's top.
pub fn join(folder: &str, relative: &str) -> String {
    let mut joined = Vec::new();
    for part in parts(folder).chain(parts(relative)) {
        if part != ".." || joined.pop_if(|last| *last != "..").is_none() {
            joined.push(part);
        }
    }
    joined.join("/")
}

/// The way from `folder` to `path`.
pub fn name_in(folder: &str, path: &str) -> String {
    let shared = parts(folder).zip(parts(path)).take_while(|(ours, theirs)| ours == theirs).count();
    parts(folder).skip(shared).map(|_| "..").chain(parts(path).skip(shared)).collect::<Vec<_>>().join("/")
}

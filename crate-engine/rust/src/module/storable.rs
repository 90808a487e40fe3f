//! From a Rust type to the database's type, and to the shape by which its values are converted.

use super::reader::Reader;
use crate::natives::spacetimedb::{Shape, ShapeId};
use crate::problem::Checked;
use crate::syntax::ast::{self, Export, Span};
use crate::syntax::export::TypeExport;
use crate::types::{FloatTy, IntTy, Ty, TyKind};
use crate::{AdtInfo, Krate, ModuleId, Problem};
use rehearsal_database::value::{IntType, Member, Type, TypeName};
use rustc_hash::FxHashMap;

const DEEPEST_TYPE: usize = 64;
/// Counting a shared part each time, as the schema's walks do.
const LARGEST_TYPE: usize = 100_000;
/// A variant's tag is one byte.
const MOST_VARIANTS: usize = 256;

#[derive(Clone)]
pub(super) struct Storable {
    pub ty: Type,
    pub shape: ShapeId,
    size: usize,
}

pub(super) struct Storables<'a> {
    declared: FxHashMap<(ModuleId, &'a str), &'a TypeExport>,
    known: FxHashMap<Ty, Storable>,
    /// The user's types that are being read, the outermost first.
    open: Vec<(Ty, ShapeId)>,
    /// How often one of those was met inside itself.
    recursions: usize,
    instances: FxHashMap<Ty, usize>,
}

impl<'a> Storables<'a> {
    pub fn new(krate: &'a Krate) -> Self {
        let declared = krate.exports().iter().filter_map(|(module, export)| match &**export {
            Export::Type(declared) => Some(((*module, &*declared.ident.name), declared)),
            _ => None,
        });
        Storables {
            declared: declared.collect(),
            known: FxHashMap::default(),
            open: Vec::new(),
            recursions: 0,
            instances: FxHashMap::default(),
        }
    }

    /// A number for each instance of a generic type, and 0 for any other type.
    fn instance(&mut self, ty: &Ty) -> usize {
        let next = self.instances.len() + 1;
        if matches!(ty.kind(), TyKind::Adt(_, [])) { 0 } else { *self.instances.entry(ty.clone()).or_insert(next) }
    }
}

impl<'a> Reader<'a> {
    /// A type that Rehearsal cannot resolve is unknown, and so opaque to the database.
    pub fn resolve(&self, module: ModuleId, written: &ast::Type) -> Checked<Ty> {
        match self.krate.resolve_type(module, written) {
            Err(problem) if !problem.is_error() => Ok(Ty::unknown(problem.message)),
            resolved => resolved,
        }
    }

    /// The derive needs every member to be storable, even if no table uses the type.
    pub fn check_members(&mut self, module: ModuleId, declared: &TypeExport) -> Checked<()> {
        let ty = self.resolve(module, &named(&declared.ident));
        match ty.as_ref().map(Ty::kind) {
            Ok(TyKind::Adt(_, [])) => self.storable(&ty?, declared.ident.span).map(drop),
            _ => Ok(()),
        }
    }

    /// `span` is where the type is written.
    pub fn storable(&mut self, ty: &Ty, span: Span) -> Checked<Storable> {
        if let Some(known) = self.storables.known.get(ty) {
            return Ok(known.clone());
        }
        let recursions = self.storables.recursions;
        let storable = self.read_storable(ty, span)?;
        if storable.size > LARGEST_TYPE || self.storables.recursions > LARGEST_TYPE {
            return Err(Problem::unsupported(span, format!("a stored type of more than {LARGEST_TYPE} parts")));
        }
        // What a recursive type looks like depends on where it is entered, and unknown types are all equal.
        if recursions == self.storables.recursions && ty.unknown_part().is_none() {
            self.storables.known.insert(ty.clone(), storable.clone());
        }
        Ok(storable)
    }

    fn read_storable(&mut self, ty: &Ty, span: Span) -> Checked<Storable> {
        let plain = match ty.kind() {
            TyKind::Bool => return Ok(self.leaf(Type::Bool, Shape::Bool)),
            TyKind::Ref(inner) => return self.storable(inner, span),
            TyKind::Slice(element) => return self.list(element, span),
            TyKind::Adt(id, args) if let Some(adt) = self.krate.adt(id) => return self.adt(ty, &adt, args, span),
            TyKind::Unknown(reason) => return Ok(self.opaque(reason)),
            TyKind::Int(int) => stored_integer(int).map(Type::Int),
            TyKind::Float(FloatTy::F32) => Some(Type::F32),
            TyKind::Float(FloatTy::F64) => Some(Type::F64),
            TyKind::Str => Some(Type::String),
            TyKind::Tuple([]) => Some(Type::unit()),
            _ => None,
        };
        plain.map(|plain| self.leaf(plain, Shape::Plain)).ok_or_else(|| self.unstorable(ty, span))
    }

    fn unstorable(&self, ty: &Ty, span: Span) -> Box<Problem> {
        Problem::error(span, format!("the type `{}` does not implement `SpacetimeType`", self.krate.display(ty)))
    }

    fn leaf(&mut self, ty: Type, shape: Shape) -> Storable {
        Storable { ty, shape: self.layout.shapes.add(shape), size: 1 }
    }

    fn opaque(&mut self, path: &str) -> Storable {
        self.leaf(Type::Opaque(path.into()), Shape::Opaque(path.into()))
    }

    fn list(&mut self, element: &Ty, span: Span) -> Checked<Storable> {
        let is_of_bytes = *element == Ty::int(IntTy::U8);
        let element = self.storable(element, span)?;
        let shape = if is_of_bytes { Shape::Bytes } else { Shape::List(element.shape) };
        Ok(Storable { size: element.size + 1, ..self.leaf(Type::array(element.ty), shape) })
    }

    fn adt(&mut self, ty: &Ty, adt: &AdtInfo, args: &[Ty], span: Span) -> Checked<Storable> {
        if let Some(&declared) = self.storables.declared.get(&(adt.module, &*adt.ast.name.name)) {
            return self.declared_type(ty, &adt.ast, declared);
        }
        let (krate, name) = self.library_name(ty).unwrap_or_default();
        let (stored, shape) = match (krate.as_str(), name.as_str(), args) {
            ("std", "String", _) => (Type::String, Shape::Plain),
            ("std", "Vec", [element]) => return self.list(element, span),
            ("std", "Box" | "Rc" | "Arc", [inner]) => return self.storable(inner, span),
            ("std", "Option", [some]) => {
                let some = self.storable(some, span)?;
                return Ok(Storable {
                    size: some.size + 1,
                    ..self.leaf(Type::option(some.ty), Shape::Option(some.shape))
                });
            }
            ("std", "Result", [ok, err]) => {
                let (ok, err) = (self.storable(ok, span)?, self.storable(err, span)?);
                let shape = Shape::Enum(vec![Some(ok.shape), Some(err.shape)]);
                return Ok(Storable { size: ok.size + err.size + 1, ..self.leaf(Type::result(ok.ty, err.ty), shape) });
            }
            ("spacetimedb", "Identity", _) => (Type::Identity, Shape::Wide),
            ("spacetimedb", "u256", _) => (Type::Int(IntType::U256), Shape::Wide),
            ("spacetimedb", "i256", _) => (Type::Int(IntType::I256), Shape::Wide),
            ("spacetimedb", "Hash", _) => (Type::Int(IntType::U256), Shape::Hash),
            ("spacetimedb", "ConnectionId", _) => (Type::ConnectionId, Shape::Wrapper),
            ("spacetimedb", "Uuid", _) => (Type::Uuid, Shape::Wrapper),
            ("spacetimedb", "Timestamp", _) => (Type::Timestamp, Shape::Wrapper),
            ("spacetimedb", "TimeDuration", _) => (Type::TimeDuration, Shape::Wrapper),
            ("spacetimedb", "ScheduleAt", _) => {
                (Type::schedule_at(), Shape::Enum(vec![Some(self.layout.shapes.add(Shape::Wrapper)); 2]))
            }
            ("spacetimedb", "TableId", _) => return Ok(self.opaque(&adt.path)),
            _ if self.krate.implements(ty, "spacetimedb::SpacetimeType") => return Ok(self.opaque(&adt.path)),
            _ => return Err(self.unstorable(ty, span)),
        };
        Ok(self.leaf(stored, shape))
    }

    fn declared_type(&mut self, ty: &Ty, adt: &ast::Adt, declared: &'a TypeExport) -> Checked<Storable> {
        if let Some((_, shape)) = self.storables.open.iter().find(|(open, _)| open == ty) {
            self.storables.recursions += 1;
            return Ok(Storable { ty: Type::Recursive(declared.name.as_str().into()), shape: *shape, size: 1 });
        }
        if self.storables.open.len() == DEEPEST_TYPE || adt.variants.len() > MOST_VARIANTS {
            let limit =
                format!("a stored type more than {DEEPEST_TYPE} deep, or of more than {MOST_VARIANTS} variants");
            return Err(Problem::unsupported(declared.ident.span, limit));
        }
        let shape = self.layout.shapes.add(Shape::Plain);
        self.storables.open.push((ty.clone(), shape));
        let parts = self.parts(ty, adt);
        self.storables.open.pop();
        let parts = parts?;

        let members = declared.members.iter().zip(&parts).map(|(name, (span, part))| Member {
            name: name.as_str().into(),
            ty: part.as_ref().map_or_else(Type::unit, |part| part.ty.clone()),
            at: self.locate(*span),
        });
        let members = members.collect();
        let instance = self.storables.instance(ty);
        let name =
            Some(TypeName { name: declared.name.as_str().into(), instance, at: self.locate(declared.ident.span) });
        let shapes = parts.iter().map(|(_, part)| part.as_ref().map(|part| part.shape));
        let (stored, layout) = match adt.is_enum {
            true => (Type::sum(name, members), Shape::Enum(shapes.collect())),
            false => (Type::product(name, members), Shape::Struct(shapes.flatten().collect())),
        };
        self.layout.shapes.replace(shape, layout);
        let size = parts.iter().map(|(_, part)| part.as_ref().map_or(1, |part| part.size)).sum::<usize>() + 1;
        Ok(Storable { ty: stored, shape, size })
    }

    /// Each field of a struct, or each variant of an enum with its payload if it has one.
    fn parts(&mut self, ty: &Ty, adt: &ast::Adt) -> Checked<Vec<(Span, Option<Storable>)>> {
        let mut parts = Vec::new();
        for (index, variant) in adt.variants.iter().enumerate() {
            for (field, field_ty) in variant.fields.iter().zip(self.krate.field_types(ty, index)?) {
                let start = if adt.is_enum { variant.name.span } else { field.name.span };
                parts.push((start.to(field.ty.span), Some(self.storable(&field_ty, field.ty.span)?)));
            }
            if adt.is_enum && variant.fields.is_empty() {
                parts.push((variant.name.span, None));
            }
        }
        Ok(parts)
    }
}

fn stored_integer(int: IntTy) -> Option<IntType> {
    Some(match int {
        IntTy::I8 => IntType::I8,
        IntTy::I16 => IntType::I16,
        IntTy::I32 => IntType::I32,
        IntTy::I64 => IntType::I64,
        IntTy::I128 => IntType::I128,
        IntTy::U8 => IntType::U8,
        IntTy::U16 => IntType::U16,
        IntTy::U32 => IntType::U32,
        IntTy::U64 => IntType::U64,
        IntTy::U128 => IntType::U128,
        IntTy::Isize | IntTy::Usize => return None,
    })
}

pub(super) fn named(ident: &ast::Ident) -> ast::Type {
    let segment = ast::Segment { ident: ident.clone(), args: Vec::new(), bindings: Vec::new() };
    let path = ast::Path { global: false, segments: vec![segment], span: ident.span };
    ast::Type { kind: ast::TypeKind::Path(ast::QualifiedPath { qualifier: None, path }), span: ident.span }
}

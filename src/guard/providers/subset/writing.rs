//! A shape as a schema, in either dialect.

use super::super::writing::{Members, lines, list, object, string};
use super::{ABSENT, Absence, Field, Kind, Presence, Shape, Shapes};

const NULL: &str = r#"{"type":"null"}"#;

impl Shapes {
    pub fn as_strict(&self) -> String {
        let mut members = self.strict(&self.root, &Absence::Never);
        let definitions = self.definitions.iter().map(|(name, shape)| (name, self.plain(shape)));
        members.extend((!self.definitions.is_empty()).then(|| ("$defs".into(), object(definitions))));
        object(members)
    }

    pub fn as_openapi(&self) -> String {
        openapi(&self.root)
    }

    fn plain(&self, shape: &Shape) -> String {
        object(self.strict(shape, &Absence::Never))
    }

    fn strict(&self, shape: &Shape, absence: &Absence) -> Members {
        let is_nullable = shape.is_nullable || *absence == Absence::Null;
        let typed = |name: &str| {
            let names =
                if is_nullable && name != "null" { list([name, "null"].map(string)) } else { string(name) };
            vec![("type".into(), names)]
        };
        let union = |branches: Vec<String>| {
            vec![("anyOf".into(), list(branches.into_iter().chain(is_nullable.then(|| NULL.into()))))]
        };
        let mut members: Members = match &shape.kind {
            Kind::Scalar(name) => typed(name),
            Kind::JsonText => typed("string"),
            Kind::List(items) => [typed("array"), vec![("items".into(), self.plain(items))]].concat(),
            Kind::Union(branches) => union(branches.iter().map(|branch| self.plain(branch)).collect()),
            Kind::Reference(position) => {
                let reference =
                    vec![("$ref".into(), string(&format!("#/$defs/{}", self.definitions[*position].0)))];
                // Nothing may stand beside a reference.
                if is_nullable || !shape.lines.is_empty() {
                    union(vec![object(reference)])
                } else {
                    reference
                }
            }
            Kind::Object(fields) => {
                let property = |field: &Field| object(self.strict(&field.shape, &self.absence(field)));
                let mut members = typed("object");
                members.push((
                    "properties".into(),
                    object(fields.iter().map(|field| (&field.name, property(field)))),
                ));
                members.push(("required".into(), list(fields.iter().map(|field| string(&field.name)))));
                members.push(("additionalProperties".into(), "false".into()));
                members
            }
        };
        let choices = shape.choices.iter().cloned().chain(is_nullable.then(|| "null".into()));
        members.extend((!shape.choices.is_empty()).then(|| ("enum".into(), list(choices))));
        members.extend(shape.kept.iter().cloned());
        let mut advice = String::new();
        if *absence == Absence::Word {
            let word = object([("type", string("string")), ("enum", list([string(ABSENT)]))]);
            members = vec![("anyOf".into(), list([object(members), word]))];
            advice = format!("To leave this out, send {}. That is not the same as null.", string(ABSENT));
        }
        members.extend(description(shape, &advice));
        members
    }
}

fn description(shape: &Shape, advice: &str) -> Option<(String, String)> {
    let text = lines(shape.lines.iter().map(String::as_str).chain([advice]));
    (!text.is_empty()).then(|| ("description".into(), string(&text)))
}

fn openapi(shape: &Shape) -> String {
    let typed = |name: &str| ("type".into(), string(name));
    let mut members: Members = match &shape.kind {
        Kind::Scalar(name) => vec![typed(name)],
        Kind::List(items) => vec![typed("array"), ("items".into(), openapi(items))],
        Kind::Union(branches) => vec![("anyOf".into(), list(branches.iter().map(openapi)))],
        Kind::Object(fields) => {
            let properties = object(fields.iter().map(|field| (&field.name, openapi(&field.shape))));
            let required = fields.iter().filter(|field| field.presence == Presence::Required);
            let required: Vec<String> = required.map(|field| string(&field.name)).collect();
            let mut members = vec![typed("object"), ("properties".into(), properties)];
            members.extend((!required.is_empty()).then(|| ("required".into(), list(required))));
            members
        }
        Kind::Reference(_) | Kind::JsonText => unreachable!("only strict mode has these"),
    };
    members.extend(shape.is_nullable.then(|| ("nullable".into(), "true".into())));
    members.extend((!shape.choices.is_empty()).then(|| ("enum".into(), list(shape.choices.iter().cloned()))));
    members.extend(shape.kept.iter().cloned());
    members.extend(description(shape, ""));
    object(members)
}

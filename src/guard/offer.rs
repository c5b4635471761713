//! A tool as a provider takes it: what would be refused in it, and its rewriting.

use serde::{Deserialize, Serialize};

use super::compile::Compiled;
use super::providers::loose;
use super::providers::names::Aliases;
use super::providers::review::{Refusals, Review};
use super::providers::rewriting::{self, Rewriting};
use super::providers::subset::{self, Shapes};
use super::providers::table::{Dialect, GEMINI_JSON_SCHEMA, MCP, Profile, Provider};
use super::providers::writing::{lines, object, string};
use super::{Effort, Guard, Side, Tool, findings, located, only, read, steps, under};
use crate::base::diagnostics::{Diagnostic, Findings, Severity};
use crate::base::text::phrase::quote;
use crate::check::codes::tool::{FAULTY_SCHEMA, LEFT_OUT, REWRITTEN, TOO_MANY_TOOLS};
use crate::check::safety;
use crate::syntax::json::Json;

/// What a list says of a tool beside its name and schemas. No check of a call needs it.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Listing {
    pub description: Option<String>,
    /// Its description is neither a string nor absent.
    pub has_odd_description: bool,
    /// Its description is a function, which the AI SDK calls for each request.
    pub has_late_description: bool,
    pub is_mcp: bool,
    /// It is in OpenAI's layout, with `strict: true`.
    pub is_strict: bool,
    /// It is in Gemini's layout, with `parametersJsonSchema`.
    pub is_json_schema: bool,
    /// It has no parameters, and its schema only stands for that.
    pub takes_none: bool,
    /// It is a provider's own tool, such as a web search, and so has no schema.
    pub is_built_in: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub provider: Provider,
    /// Asks for the layout of OpenAI's Responses.
    pub is_flat: bool,
    /// How many tools have been offered before this one.
    pub earlier: usize,
}

#[derive(Serialize, Debug)]
pub struct Offer {
    /// As JSON. There is none if it is left out, and then `changes` has the cause as an error.
    pub tool: Option<String>,
    pub changes: Vec<Diagnostic>,
}

/// A schema as it is sent.
struct Parameters {
    text: String,
    profile: Profile,
    notes: Vec<String>,
    changes: Vec<Diagnostic>,
}

impl Guard {
    /// What is wrong with one tool, also for each of the providers. The pointers start from that tool.
    pub fn review(
        &self,
        position: usize,
        listing: &Listing,
        providers: &[Provider],
        effort: Effort,
    ) -> Vec<Diagnostic> {
        if listing.is_built_in {
            return Vec::new();
        }
        let (tool, mut found) = (&self.tools[position], self.problems(position, effort));
        let Some(name) = tool.name.as_deref().filter(|_| effort == Effort::EveryMistake) else {
            return found;
        };
        found.extend(self.safety(position, listing));
        if listing.has_odd_description {
            found.extend(under(
                "/description",
                only(FAULTY_SCHEMA.at(0..0, "The description must be a string")),
            ));
        }
        let profile = |&provider: &Provider| match provider {
            Provider::Openai if listing.is_strict => Provider::OpenaiStrict.profile(),
            Provider::Gemini if listing.is_json_schema => GEMINI_JSON_SCHEMA,
            _ => provider.profile(),
        };
        let mcp = (listing.is_mcp || providers.is_empty()).then_some(MCP);
        let profiles: Vec<Profile> = mcp.into_iter().chain(providers.iter().map(profile)).collect();
        let unread = Json::unread("");
        found.extend(under("/name", refusals(&unread, &profiles, &|review| review.name(name))));
        if listing.description.as_deref() == Some("") && providers.contains(&Provider::Bedrock) {
            let bedrock = [Provider::Bedrock.profile()];
            found.extend(under(
                "/description",
                refusals(&unread, &bedrock, &|review| review.empty_description()),
            ));
        }
        let of_input = if listing.takes_none { &[] } else { &profiles[..] };
        for (side, profiles) in [(Side::Input, of_input), (Side::Output, mcp.as_slice())] {
            if let Some(Ok(schema)) = tool.schema(side).map(|schema| self.schemas.compiled(schema)) {
                steps::allow_compiling();
                let look = |review: &mut Review| {
                    review.schema(schema.json().root(), schema.outline(), schema.is_openapi())
                };
                found.extend(under(side.pointer(), refusals(schema.json(), profiles, &look)));
            }
        }
        found
    }

    /// Whether there are too many tools for any of the providers.
    pub fn review_count(&self, providers: &[Provider]) -> Vec<Diagnostic> {
        let limits = providers
            .iter()
            .filter_map(|provider| Some((provider.profile().most_tools?, provider.profile().title)));
        let lowest = limits.min().filter(|&(most, _)| self.tools.len() > most);
        let finding = |(most, title)| {
            TOO_MANY_TOOLS
                .at(0..0, format!("{title} takes at most {most} tools, and there are {}", self.tools.len()))
        };
        lowest.map_or(Vec::new(), |limit| only(finding(limit).help("Offer only those that a request needs.")))
    }

    /// The safety pass on all that a model reads of a tool.
    fn safety(&self, position: usize, listing: &Listing) -> Vec<Diagnostic> {
        let tool = &self.tools[position];
        let texts = [
            ("/name", tool.name.as_deref().map(string)),
            ("/description", listing.description.as_deref().map(string)),
            (Side::Input.pointer(), self.schemas.text(tool.input).map(String::from)),
        ];
        let mut found = Vec::new();
        for (pointer, text) in texts.iter().filter_map(|(pointer, text)| Some((pointer, text.as_ref()?))) {
            steps::allow_for(text.len());
            let (arena, mut out) = (bumpalo::Bump::new(), findings());
            safety::check_json(text, None, &mut out);
            if !out.is_empty() {
                found.extend(under(pointer, read(text, &arena, &mut Findings::unheard()).0.diagnostics(out)));
            }
        }
        found
    }

    /// A tool's problems, and the errors of the safety pass. A provider's own tool has none, though it has no schema.
    pub fn obstacles(&self, position: usize, listing: &Listing, effort: Effort) -> Vec<Diagnostic> {
        if listing.is_built_in {
            return Vec::new();
        }
        let mut found = self.problems(position, effort);
        if effort == Effort::EveryMistake {
            found.extend(
                self.safety(position, listing).into_iter().filter(|one| one.severity == Severity::Error),
            );
        }
        found
    }

    pub fn offer(&self, position: usize, listing: &Listing, request: &Request, effort: Effort) -> Offer {
        let Request { provider, is_flat, earlier } = *request;
        let (tool, profile) = (&self.tools[position], provider.profile());
        let name = tool.name.as_deref().unwrap_or_default();
        let left_out = |cause: Diagnostic| {
            let subject = if name.is_empty() { "A tool".into() } else { quote(name) };
            let message = format!("{subject} is left out. {}", cause.message);
            Offer {
                tool: None,
                changes: vec![Diagnostic {
                    code: LEFT_OUT.code.into(),
                    severity: Severity::Error,
                    message,
                    ..cause
                }],
            }
        };
        let mut causes = match listing.is_built_in {
            true => {
                only(LEFT_OUT.at(0..0, "It is a provider's own tool").help("Add it to the request yourself."))
            }
            false => self.obstacles(position, listing, effort),
        };
        causes.retain(|cause| !cause.pointer.starts_with(Side::Output.pointer()));
        if self.tools[self.positions.get(name).map_or(position, |&last| last)].has_a_namesake {
            causes.extend(under("/name", only(super::repeated(name))));
        }
        if let Some(most) = profile.most_tools.filter(|&most| earlier >= most) {
            causes.extend(only(LEFT_OUT.at(0..0, format!("{} takes at most {most} tools", profile.title))));
        }
        if let Some(cause) = causes.into_iter().next() {
            return left_out(cause);
        }
        steps::allow_compiling();
        let schema = self.schemas.compiled(tool.input).expect("a fault would be among the problems");
        let Parameters { text, profile, notes, changes } = match parameters(tool, schema, profile) {
            Ok(parameters) if listing.takes_none => {
                Parameters { notes: Vec::new(), changes: Vec::new(), ..parameters }
            }
            Ok(parameters) => parameters,
            Err(cause) => return left_out(Diagnostic { pointer: Side::Input.pointer().into(), ..*cause }),
        };
        let mut changes = under(Side::Input.pointer(), changes);
        let offered = self.aliases().under(Some(profile.name), name);
        if offered != name {
            let finding = REWRITTEN.at(0..0, format!("{} is offered as {}", quote(name), quote(offered)));
            changes.splice(..0, under("/name", only(finding)));
        }
        if listing.has_late_description {
            let mut finding = REWRITTEN.at(0..0, "The description is left out, since it is a function");
            finding.severity = Severity::Warning;
            changes.extend(under("/description", only(finding.help("Give the guard its text."))));
        }
        let description = lines(listing.description.iter().chain(&notes).map(String::as_str));
        Offer { tool: Some(laid_out(provider, profile, is_flat, offered, &description, text)), changes }
    }
}

impl Tool {
    pub(super) fn aliases(&self, schema: &Compiled) -> &Aliases {
        self.aliases.get_or_init(|| rewriting::aliases_in(schema.json().root(), schema.outline()))
    }

    /// What strict mode is given, unless it takes the schema as it is.
    pub(super) fn strict_shapes(&self, schema: &Compiled) -> Option<&Shapes> {
        let profile = Provider::OpenaiStrict.profile();
        let read = || {
            subset::read(&mut Rewriting::new(
                profile,
                schema.json().root(),
                schema.outline(),
                self.aliases(schema),
            ))
        };
        self.strict_shapes.get_or_init(|| if takes(profile, schema) { None } else { read() }).as_ref()
    }
}

fn refusals(json: &Json, profiles: &[Profile], look: &dyn Fn(&mut Review)) -> Vec<Diagnostic> {
    let mut refusals = Refusals::default();
    profiles.iter().for_each(|&profile| look(&mut Review { profile, out: &mut refusals }));
    located(json, refusals.findings())
}

fn takes(profile: Profile, schema: &Compiled) -> bool {
    let mut out = Refusals::default();
    // Gemini's capitals and its numbers in strings are always rewritten.
    Review { profile, out: &mut out }.schema(schema.json().root(), schema.outline(), false);
    out.is_empty() && !schema.is_openapi()
}

/// A rewritten schema is reviewed again, so that one tool never fails the request of all.
fn parameters(tool: &Tool, schema: &Compiled, profile: Profile) -> Result<Parameters, Box<Diagnostic>> {
    let (json, root) = (schema.json(), schema.json().root());
    if takes(profile, schema) {
        return Ok(Parameters { text: json.source.into(), profile, notes: Vec::new(), changes: Vec::new() });
    }
    let mut work = Rewriting::new(profile, root, schema.outline(), tool.aliases(schema));
    if schema.is_openapi() {
        work.change(root, "The types are written in lower case");
    }
    let text = match profile.dialect {
        Dialect::Strict => subset::read(&mut work).map(|shapes| shapes.as_strict()),
        Dialect::OpenApi => match subset::read(&mut work) {
            Some(shapes) => Some(shapes.as_openapi()),
            None => {
                let mut whole = parameters(tool, schema, GEMINI_JSON_SCHEMA)?;
                let message =
                    "The schema is sent as \"parametersJsonSchema\", since \"parameters\" cannot say it";
                whole.changes.splice(..0, only(REWRITTEN.at(0..0, message)));
                return Ok(whole);
            }
        },
        Dialect::AnyDraft | Dialect::Draft2020 => loose::rewrite(&mut work),
    };
    let first = |mut faults: Vec<Diagnostic>| Box::new(faults.remove(0));
    let text = text.ok_or_else(|| {
        first(only(LEFT_OUT.at(0..0, "No object fits its schema, and a model sends only objects")))
    })?;
    let checked = Compiled::of(&text, false).map_err(first)?;
    let look = |review: &mut Review| review.schema(checked.json().root(), checked.outline(), false);
    let mut refused = refusals(checked.json(), &[profile], &look);
    refused.retain(|found| found.severity == Severity::Error);
    if !refused.is_empty() {
        return Err(first(refused));
    }
    let notes = std::mem::take(&mut work.notes);
    Ok(Parameters { text, profile, notes, changes: located(json, work.changes()) })
}

fn laid_out(
    provider: Provider,
    profile: Profile,
    is_flat: bool,
    name: &str,
    description: &str,
    schema: String,
) -> String {
    let mut members = vec![("name", string(name))];
    members.extend((!description.is_empty()).then(|| ("description", string(description))));
    let function = ("type", string("function"));
    match provider {
        Provider::Openai | Provider::OpenaiStrict => {
            members.push(("parameters", schema));
            // Responses would otherwise choose the mode itself.
            let is_strict = provider == Provider::OpenaiStrict;
            members.extend((is_strict || is_flat).then(|| ("strict", is_strict.to_string())));
            if is_flat {
                object([function].into_iter().chain(members))
            } else {
                object([function, ("function", object(members))])
            }
        }
        Provider::Anthropic => object(members.into_iter().chain([("input_schema", schema)])),
        Provider::Gemini => {
            let key = if profile.dialect == Dialect::OpenApi { "parameters" } else { "parametersJsonSchema" };
            // Gemini has refused an object with no properties, and takes a function with no parameters.
            let has_some =
                crate::syntax::json::peek(schema.as_bytes(), |root| root.each("properties").next().is_some());
            members.extend(
                (profile.dialect != Dialect::OpenApi || has_some == Some(true)).then_some((key, schema)),
            );
            object(members)
        }
        Provider::Bedrock => {
            members.push(("inputSchema", object([("json", schema)])));
            object([("toolSpec", object(members))])
        }
    }
}

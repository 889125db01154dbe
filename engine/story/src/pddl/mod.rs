//! Reads PDDL, with the additions of the Glaive planner: `:agents`, `intends`, `delegated`,
//! `expression` variables and `:axiom`s. Letter case never matters.

mod declarations;
mod formulas;

use declarations::Reader;

use crate::{
    NamedStep, Origin, Problem, Problems, Step, World, did_you_mean,
    sexp::{self, Sexp},
};

const MOST_BYTES: usize = 16 << 20;

/// A file's name, for messages, and its text.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The name.
    pub file: &'a str,
    /// The text.
    pub text: &'a str,
}

/// Reads a domain and one of its problems.
pub fn read(domain: Source, problem: Source) -> Result<World, Problems> {
    let (domain, problem) = match (domain.parse(), problem.parse()) {
        (Ok(domain), Ok(problem)) => (domain, problem),
        (a, b) => return Err(Problems([a, b].into_iter().filter_map(Result::err).collect())),
    };
    let domain = Definition::new(&domain, "domain")?;
    let problem = Definition::new(&problem, "problem")?;
    let (world, mut problems) = Reader::read(&domain, &problem);
    if problems.is_empty() {
        world.check()?;
        return Ok(world);
    }
    // An object whose type was misspelt would fit nowhere.
    if world.things.iter().all(|thing| !thing.kinds.is_empty()) {
        problems.extend(world.misshapen());
    }
    problems.dedup();
    Err(Problems(problems))
}

/// Reads the steps that happen in one of Glaive's solution files.
///
/// Its `non-executed` steps are checked by name and left out: Glaive omits or misplaces them, so the
/// validator finds the branches itself.
pub fn read_solution(solution: Source, world: &World) -> Result<Vec<Step>, Problems> {
    let solution = solution.parse()?;
    let plan = Definition::new(&solution, "plan")?;
    let (mut steps, mut problems) = (Vec::new(), plan.unknown(&[":problem", ":steps"]));
    for written in plan.items(":steps") {
        match solution_step(written, world) {
            Ok(step) => steps.extend(step),
            Err(problem) => problems.push(written.problem(problem.message)),
        }
    }
    if problems.is_empty() { Ok(steps) } else { Err(Problems(problems)) }
}

fn solution_step(written: &Sexp, world: &World) -> Result<Option<Step>, Problem> {
    let (action, args) = written.call("a step")?;
    if let (true, [imagined]) = (action.eq_ignore_ascii_case("non-executed"), args) {
        return solution_step(imagined, world).map(|_| None);
    }
    let args = args.iter().map(Sexp::argument).collect();
    world.parse_step(&NamedStep { action: action.to_owned(), args }).map(Some)
}

impl Source<'_> {
    fn parse(self) -> Result<Sexp, Problem> {
        if self.text.len() > MOST_BYTES {
            let origin = Origin { file: self.file.into(), line: 1 };
            return Err(Problem::at(&origin, format!("the file is over {} MiB", MOST_BYTES >> 20)));
        }
        sexp::parse(self.file, self.text)
    }
}

/// `(define (domain NAME) SECTION...)`, and the like.
struct Definition<'a> {
    whole: &'a Sexp,
    name: &'a str,
    sections: Vec<Section<'a>>,
}

/// `(:keyword ITEM...)`.
struct Section<'a> {
    whole: &'a Sexp,
    keyword: String,
    items: &'a [Sexp],
}

impl<'a> Definition<'a> {
    fn new(whole: &'a Sexp, wanted: &str) -> Result<Self, Problem> {
        let shape = format!("`(define ({wanted} NAME) ...)`");
        let misshapen = || whole.problem(format!("expected {shape}"));
        let (define, rest) = whole.call(&shape)?;
        let (title, sections) = rest.split_first().ok_or_else(misshapen)?;
        let (found, [name]) = title.call(&shape)? else { return Err(misshapen()) };
        if !define.eq_ignore_ascii_case("define") {
            return Err(misshapen());
        }
        if !found.eq_ignore_ascii_case(wanted) {
            return Err(title.problem(format!("expected a {wanted}, but this defines a {found}")));
        }
        let sections = sections.iter().map(|whole| {
            let (keyword, items) = whole.call("a section")?;
            Ok(Section { whole, keyword: keyword.to_lowercase(), items })
        });
        let sections = sections.collect::<Result<_, Problem>>()?;
        Ok(Self { whole, name: name.word("a name")?, sections })
    }

    fn sections(&self, keyword: &str) -> impl Iterator<Item = &Section<'a>> {
        self.sections.iter().filter(move |section| section.keyword == keyword)
    }

    fn items(&self, keyword: &str) -> impl Iterator<Item = &'a Sexp> {
        self.sections(keyword).flat_map(|section| section.items)
    }

    /// A problem for each section that is not one of these.
    fn unknown(&self, known: &[&str]) -> Vec<Problem> {
        let unknown = self.sections.iter().filter(|it| !known.contains(&it.keyword.as_str()));
        unknown.map(|section| unknown_keyword(section.whole, &section.keyword, known)).collect()
    }
}

fn unknown_keyword(place: &Sexp, keyword: &str, known: &[&str]) -> Problem {
    let mut hint = did_you_mean(keyword, known.iter().copied());
    if hint.is_empty() {
        hint = format!("; expected {}", known.join(", "));
    }
    place.problem(format!("`{keyword}` is not supported here{hint}"))
}

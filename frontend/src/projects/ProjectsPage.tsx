import { Link, useNavigate } from "react-router";
import { TopBar } from "../accounts/TopBar";
import { api } from "../api/client";
import { Restorations, RestoreArchive } from "../imports/RestoreArchive";
import { Opener } from "../ui/Dialog";
import { languageName } from "../ui/format";
import { Check, Form, Input, Select } from "../ui/forms";
import { Empty, Heading } from "../ui/Page";
import { ROLES, useChoices } from "./project";
import { DeletedProjects } from "../trash/Trash";

export function ProjectsPage() {
  const projects = api.useSuspenseQuery("get", "/api/projects").data;
  return (
    <>
      <TopBar />
      <main className="page narrow">
        <Heading title="Projects">
          <Link className="button" to="/sheet">
            Agreement from a sheet
          </Link>
          <Opener title="Restore an archive">
            {(close) => <RestoreArchive onStarted={close} />}
          </Opener>
          <Opener title="New project" className="primary">
            {() => <NewProject />}
          </Opener>
        </Heading>
        <Restorations />
        {!projects.length && (
          <Empty title="No projects yet">
            <p>
              A project holds the texts of one study, with its team and their judgements. Choose
              “New project” to begin, or open a colleague’s invitation.
            </p>
          </Empty>
        )}
        {projects.map((project) => (
          <Link key={project.id} to={`/projects/${project.id}`} className="card project">
            <h2>{project.name}</h2>
            <small>
              {project.rules.procedure.toUpperCase()} · {languageName(project.language)} ·{" "}
              {ROLES[project.role]}
            </small>
          </Link>
        ))}
        <DeletedProjects />
      </main>
    </>
  );
}

function NewProject() {
  const navigate = useNavigate();
  const create = api.useMutation("post", "/api/projects", {
    onSuccess: ({ id }) => navigate(`/projects/${id}`),
  });
  const languages = useChoices()
    .languages.map((code) => [code, languageName(code)] as const)
    .sort((a, b) => a[1].localeCompare(b[1]));
  return (
    <Form
      request={create}
      action="Make the project"
      onSubmit={({ text }) => {
        const procedure = text("procedure") as "mip" | "mipvu";
        create.mutate({ body: { name: text("name"), language: text("language"), procedure } });
      }}
    >
      <Input label="Name" name="name" maxLength={200} required autoFocus />
      <Select
        label="Language of the texts"
        hint="The built-in dictionary and model are for English. In another language, a model can learn from your labels."
        name="language"
        defaultValue="en"
        options={languages}
      />
      <fieldset>
        <legend>Procedure</legend>
        <Check
          type="radio"
          name="procedure"
          value="mipvu"
          defaultChecked
          label="MIPVU"
          hint="Indirect, direct and implicit metaphor, flags and borderline cases (Steen et al., 2010)."
        />
        <Check
          type="radio"
          name="procedure"
          value="mip"
          label="MIP"
          hint="Metaphorical or not (Pragglejaz Group, 2007)."
        />
      </fieldset>
    </Form>
  );
}

from annotator.exchange import exports
from annotator.exchange.downloads import file_of, remove_old_downloads
from annotator.jobs.running import Run


def export(run: Run) -> None:
    job = run.job
    remove_old_downloads()
    request = exports.ExportRequest.model_validate(job.arguments)
    exported = exports.export(job.project, request, job.owner, file_of(job), run.progress)
    with run.finishing(result=exported.model_dump()):
        return

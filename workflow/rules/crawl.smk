# URL lists and directory dumps → pages in crawls/, and a manifest per source.
from pusift.crawl.plan import plan_crawl
from pusift.crawl.plan import plan_crawl_report
from pusift.crawl.settings import MANIFEST


use rule run_script as crawl_pages with:
    input:
        spec=require_spec(lambda w: plan_crawl(crawls[w.crawl].source, study.crawl)),
    output:
        manifest=MANIFEST,
    log:
        "logs/crawl_pages/{crawl}.log",
    wildcard_constraints:
        crawl=match_any(crawls),
    localrule: True  # cluster nodes often have no network access, and crawls run one at a time


use rule run_script as report_crawls with:
    input:
        spec=require_spec(plan_crawl_report(crawls)),
        manifests=expand(MANIFEST, crawl=crawls),
    output:
        part=directory(f"{REPORT_PARTS}/crawls"),
    log:
        "logs/report_crawls.log",
    localrule: True


rule crawl:
    input:
        expand(MANIFEST, crawl=crawls),

def report_files(m):
    return ["report.html"]

def build_report(f, m, c):
    (f / "report.html").write_text("x")

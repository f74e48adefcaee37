"""Folders of files, as dictionaries."""


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

"""Memory whose truth is a Markdown file: team notes and linked folders."""

"""From users' files to one study: readers, sample sheet, matching by id, preparation."""

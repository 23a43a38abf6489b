"""What the speed benchmark asks about Django. No query repeats, so none is answered from a cache."""

SHORT = (
    "render a template with a context",
    "queryset filter across a foreign key",
    "how are passwords hashed",
    "csrf token rotation",
    "resolve a url pattern to a view",
    "migration autodetector renamed field",
    "form field validation error",
    "session cookie expiry",
    "admin changelist search",
    "get_object_or_404",
    "database connection health check",
    "serve static files with a hashed name",
    "cache key for a request",
    "send mail with an attachment",
    "parse a multipart upload",
    "atomic transaction savepoint rollback",
)

ISSUES = (
    """The development server forgets to reload after a template folder is added.

    I added a second entry to DIRS in the TEMPLATES setting, as a relative path, and saved a file under it
    while runserver was going. The browser kept showing the old page until I stopped the server and started
    it again. With an absolute path it works. I think the autoreloader compares the changed file with the
    watched folders without resolving either, so the cached loader is never reset. This happens with both
    StatReloader and WatchmanReloader. A relative folder should be watched like any other, and an empty
    string in DIRS should not make the whole project count as templates.""",
    """Ordering by an annotation crashes after union() and values().

    Given two querysets that both annotate a count of related rows, this fails on SQLite and PostgreSQL:

        first = Author.objects.annotate(total=Count("books")).filter(active=True)
        second = Author.objects.annotate(total=Count("articles")).filter(active=False)
        first.union(second).order_by("-total").values_list("pk", flat=True)

    Traceback (most recent call last):
      File "django/db/models/sql/compiler.py", line 470, in get_order_by
        raise DatabaseError("ORDER BY term does not match any column in the result set.")

    It works without values_list(). I expected the compiler to add the missing column to each part of the
    combined query, as it does for a plain field. Evaluating the original queryset afterwards fails too, so
    the clone seems to share its combined queries with the source instead of copying them.""",
    """makemigrations drops and recreates a table when a model and its field are renamed together.

    We renamed the model Customer to Client and, in the same change, its field surname to family_name. The
    command asked no question and wrote DeleteModel followed by CreateModel, which would have lost every row
    in production. Renaming one at a time gives RenameModel and RenameField, as it should. The autodetector
    seems to compare the deconstructed fields of the old and the new model before it looks for renamed
    fields. Foreign keys and many-to-many through tables that point at the model are also rebuilt, and an
    index in Meta.indexes keeps the old column name. At the least there should be a warning when a migration
    deletes a model and creates a nearly identical one, also under --noinput and --dry-run.""",
    """An inline formset in the admin loses uploaded files when another row is invalid.

    Steps: register a model with a TabularInline whose model has an ImageField and a required CharField. Add
    two rows, choose a picture for both, and leave the text of the second one empty. The change form comes
    back with the validation error, and the first row shows a link to a file that was never saved. After
    correcting the error and saving, the first row has no picture. ClearableFileInput renders the initial
    value from the instance, which construct_instance() has already changed during full_clean(). The clear
    checkbox also loses its state. A user with only the view permission sees a broken link in the read-only
    field. The widget should show the stored file, or nothing, until the form has been saved.""",
    """A password reset link stays valid after the user changes their email address.

    Request a reset for an account, then change that account's address, then follow the link from the first
    message: PasswordResetConfirmView accepts it. The token's hash covers the primary key, the password and
    last_login, so nothing in it depends on where the message was sent. Custom user models may have no email
    field, so the generator would have to go through get_email_field_name(). We also noticed that rotating
    SECRET_KEY with SECRET_KEY_FALLBACKS logs everybody out, because the session's authentication hash is
    only compared with the newest key in django.contrib.auth.get_user(). Both seem to belong in the same
    place, and the documentation of PASSWORD_RESET_TIMEOUT should say what makes a token expire early.""",
    """StreamingHttpResponse with an async iterator is buffered whole by GZipMiddleware under ASGI.

    Our view yields server-sent events from an async generator. With the middleware enabled, the client gets
    nothing until the generator ends, and memory grows with every event. If the client disconnects, the
    handler never notices: the generator runs on, request_finished is not sent, and the database connection
    stays open past CONN_MAX_AGE. Under WSGI the same view with a plain generator streams as expected. I
    would expect each chunk to be compressed and flushed as it arrives, Content-Length to be left out, the
    ETag to be made weak, and ASGIHandler to listen for http.disconnect while it sends the body so that it
    can cancel the view. The test client's AsyncClient hides the fault because it reads everything first.""",
)

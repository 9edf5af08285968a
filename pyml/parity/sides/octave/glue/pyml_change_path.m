function varargout = pyml_change_path(name, given)
  % Call one of Octave's functions that set the path, and put back what pyml cannot do without:
  % the glue, and Octave's own library with the stand-ins ahead of it.
  % Until the glue is back, only built-in functions can be called.
  before = on_path();
  glue = builtin('regexprep', mfilename('fullpath'), '.\w+$', '');
  ours = before(strncmp(before, glue, numel(glue)) | strcmp(before, pyml_files('headless')));
  library = before(is_among(before, pyml_folders(__pathorig__())));
  unwind_protect
    [varargout{1:nargout}] = builtin(name, given{:});
  unwind_protect_cleanup
    after = on_path();
    lost = library(~is_among(library, after));
    if ~isempty(lost)
      builtin('path', after{:}, lost{:});  % all at once, as a PKG_ADD may need any of them
      after = on_path();
    end
    if ~all(is_among(ours, after(~cumsum(is_among(after, library)))))
      builtin('addpath', ours{:});
    end
    pyml_files('take autoloaded');  % which a PKG_ADD may have declared again
  end_unwind_protect
end

function folders = on_path()
  folders = builtin('regexp', builtin('path'), ['[^' pathsep() ']+'], 'match');
end

function found = is_among(folders, others)
  found = builtin('lookup', builtin('sort', others), folders, 'b');
end

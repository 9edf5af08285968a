function varargout = pyml_change_path(name, given)
  % Call one of Octave's functions that set the path, and put back what pyml cannot do without:
  % the glue, and Octave's own library with the stand-ins ahead of it.
  % Until the glue is back, only built-in functions can be called.
  before = pyml_folders(builtin('path'));
  glue = builtin('regexprep', mfilename('fullpath'), '.\w+$', '');
  is_ours = strncmp(before, glue, numel(glue)) | strcmp(before, pyml_files('headless'));
  library = before(is_among(before, pyml_folders(__pathorig__())));
  unwind_protect
    [varargout{1:nargout}] = builtin(name, given{:});
  unwind_protect_cleanup
    after = builtin('regexp', builtin('path'), ['[^' pathsep() ']+'], 'match');
    lost = library(~is_among(library, after));
    if ~isempty(lost)
      builtin('addpath', lost{:}, '-end');
    end
    if ~all(is_among(before(is_ours), after(~cumsum(is_among(after, library)))))
      builtin('addpath', before{is_ours});
    end
  end_unwind_protect
end

function found = is_among(folders, others)
  found = builtin('lookup', builtin('sort', others), folders, 'b');
end

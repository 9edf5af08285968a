function pyml_set_path(wanted)
  % Setting the whole path is slow and reruns every PKG_ADD, so add and remove folders if that does.
  if builtin('strcmp', builtin('path'), wanted)
    return
  end
  have = pyml_folders(builtin('path'));
  want = pyml_folders(wanted);
  extra = have(~builtin('lookup', builtin('sort', want), have, 'b'));
  missing = want(~builtin('lookup', builtin('sort', have), want, 'b'));
  if ~isempty(extra)
    builtin('rmpath', extra{:});
  end
  if ~isempty(missing)
    builtin('addpath', missing{:});
  end
  if ~builtin('strcmp', builtin('path'), wanted)
    builtin('path', wanted);
    pyml_files('take autoloaded');
  end
end

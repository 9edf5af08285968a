function pyml_picture(handle, file)
  % Prints one figure to a PNG file, with the real print and drawnow.
  warning('off', 'all', 'local');
  % gnuplot's cairo device needs no Ghostscript.
  device = '-dpng';
  if strcmp(get(handle, '__graphics_toolkit__'), 'gnuplot')
    device = '-dpngcairo';
  end
  % print pastes the name into gnuplot's commands unquoted, so it gets a plain one.
  [folder, name] = fileparts(tempname(fileparts(file)));
  before = path();
  here = pwd();
  unwind_protect
    builtin('rmpath', fullfile(fileparts(mfilename('fullpath')), 'unattended'));
    cd(folder);
    evalc('print(handle, [name ''.png''], device, ''-S640,480'')');
    rename([name '.png'], file);
  unwind_protect_cleanup
    cd(here);
    path(before);
  end_unwind_protect
end

function varargout = restoredefaultpath(varargin)
  [varargout{1:nargout}] = pyml_change_path('restoredefaultpath', varargin);
  pyml_driver_path('arrange');
end
